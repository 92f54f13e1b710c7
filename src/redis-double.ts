import type { Argument, CallResult } from './controls/call';
import type { FaultTarget } from './controls/fault-rules';
import type { Delay, Failure, Undo } from './controls/faults';
import { clockControls, clusterControls, sentinelControls, undoOf } from './controls/handle-parts';
import type { ClockControls, ClusterControls, SentinelControls } from './controls/handle-types';
import { performerFor, type Perform } from './controls/operations';
import { localHolder } from './controls/scope';
import type { DatabaseChoice, Dump, Seed } from './controls/shapes';
import type { Snapshot } from './controls/snapshot';
import { checkNoArguments, checkOptions, misuse } from './data/usage';
import { hostAndPort } from './data/hosts';
import { checkCanTravel, type StubFunction, type StubReply } from './controls/stubs';
import { describeAddress, type Address } from './network/address';
import type { Endpoint } from './network/endpoint';
import type { HistoryEntry, RecordedCommand } from './network/history-shapes';
import { endpointAt, forget, isOwn } from './network/registry';
import { dialledHost } from './transports/gate';
import { upstash } from './transports/heavy';
import { elsewhere } from './transports/home';
import { withFile } from './transports/load';
import { openPorts } from './transports/node-ports';
import type { Port } from './transports/tcp';

// Node 20 leaves these out of the contexts that Jest runs tests in, where `using` would then throw.
for (const name of ['dispose', 'asyncDispose']) {
  if (!(name in Symbol)) Reflect.set(Symbol, name, Symbol.for(`nodejs.${name}`));
}

const endpoints = new WeakMap<RedisDouble, Endpoint>();

/** For a handle on a server of this process. */
export const endpointOf = (handle: RedisDouble): Endpoint => endpoints.get(handle) as Endpoint;

/** A server's controls. At the address of a cluster or a sentinel, they act on all the nodes that hold data. */
export class RedisDouble {
  readonly host!: string;
  readonly port!: number;
  /** While it listens, these three name its TCP port. */
  readonly url!: string;
  readonly #address: Address;
  /** Each is undefined if its `listen` failed. */
  readonly #gates: Promise<Port | undefined>[] = [];

  /** It takes no endpoint, which would bring all of the server's types into the published ones. */
  constructor(address: Address) {
    this.#address = address;
    this.#show(elsewhere() ? address : this.#endpoint.address);
  }

  get #endpoint(): Endpoint {
    if (!endpoints.has(this)) endpoints.set(this, endpointAt(this.#address));
    return endpointOf(this);
  }

  readonly #perform: Perform = (name, ...args) => {
    const guest = elsewhere();
    if (guest) return guest.ask(name, [this.#address, ...args]) as never;
    return performerFor(this.#endpoint, this.url, localHolder)(name, ...args);
  };

  /** The server's one clock. It follows fake timers, and can be moved without them. */
  get clock(): ClockControls {
    return clockControls(this.#perform);
  }

  /** What SPOP, RANDOMKEY and their like draw from. Setting it, or `reset`, starts its sequence again. */
  get randomSeed(): number {
    return this.#perform('randomSeed');
  }

  set randomSeed(seed: number) {
    this.#perform('setRandomSeed', seed ?? NaN);
  }

  /** Slots and failovers, once a cluster client has named this address. */
  get cluster(): ClusterControls {
    this.#perform('cluster.masters'); // Throws if there is no cluster.
    return clusterControls(this.#perform);
  }

  /** Failovers, once a client has named this address as a sentinel's. */
  get sentinel(): SentinelControls {
    this.#perform('sentinel.describe'); // Throws if there is no sentinel.
    return sentinelControls(this.#perform);
  }

  /** Runs a command at once, past any faults, and throws if the reply is an error. */
  call(...args: Argument[]): CallResult {
    return this.#perform('call', args);
  }

  /** Writes keys from plain values, leaving other keys alone. */
  seed<Keys>(keys: Seed<Keys>, choice: DatabaseChoice = {}): void {
    this.#perform('seed', keys, choice);
  }

  /** All keys as plain values, in the shapes that `seed` takes. */
  dump(choice: DatabaseChoice = {}): Dump {
    return this.#perform('dump', choice);
  }

  /** Replaces the keys and functions with those of an RDB file, which is only read. */
  load(file: string | URL): void {
    withFile(file, (bytes) => this.#perform('load', bytes));
  }

  /** Copies the keys and scripts. */
  snapshot(): Snapshot {
    return this.#perform('snapshot');
  }

  /** Replaces the keys and scripts with a snapshot's, which can be restored again. */
  restore(snapshot: Snapshot): void {
    this.#perform('restore', snapshot);
  }

  /** Clears data, scripts, settings, faults, the history and the clock. Connected clients stay usable. */
  reset(): void {
    this.#perform('reset');
  }

  /** The latest commands with their replies, errors and faults, the oldest first. Passwords are hidden. */
  history(...none: []): HistoryEntry[] {
    checkNoArguments('history', none);
    return this.#perform('history');
  }

  /** A live array of the commands that run from now on, those from Lua included. */
  record(): RecordedCommand[] {
    return this.#perform('record').entries;
  }

  /** Answers matching commands with an error, without running them. */
  fail(failure: Failure = {}): Undo {
    return undoOf(this.#perform, this.#perform('fail', failure));
  }

  /** Holds matching commands back for a time, and with them the later ones of their connection. */
  delay(delay: Delay): Undo {
    return undoOf(this.#perform, this.#perform('delay', delay));
  }

  /** Runs matching commands, then drops the connection before the reply. */
  loseReply(target: FaultTarget = {}): Undo {
    return undoOf(this.#perform, this.#perform('loseReply', target));
  }

  /** Answers matching commands with a reply of your own, or with what a function returns, without running them. */
  stub(target: FaultTarget, reply: StubReply | StubFunction): Undo {
    if (elsewhere()) checkCanTravel(reply);
    return undoOf(this.#perform, this.#perform('stub', target, reply));
  }

  /** Closes every connection. Clients may connect again at once. */
  dropConnections(): void {
    this.#perform('dropConnections');
  }

  /** Closes every connection and refuses new ones, with ECONNREFUSED. The data stays. */
  stop(): void {
    this.#perform('stop');
  }

  /** Stops answering, as a frozen server does: connecting and replies stall until `start`. */
  hang(...none: []): void {
    checkNoArguments('hang', none);
    this.#perform('hang');
  }

  /** Ends `stop` or `hang`. */
  start(): void {
    this.#perform('start');
  }

  /** Also serves over TCP, on loopback unless told otherwise, until `close`. Port 0 picks a free one. A cluster's other nodes take the next ports. */
  listen(options?: { protocol?: 'resp'; port?: number; host?: string }): Promise<{ host: string; port: number }>;
  /** Serves Upstash's REST protocol over HTTP, to those who have the token. The handle's own `url` stays as it is. */
  listen(options: {
    protocol: 'upstash';
    token: string;
    port?: number;
    host?: string;
  }): Promise<{ host: string; port: number; url: string }>;
  async listen(options: { protocol?: string; token?: string; port?: number; host?: string } = {}): Promise<object> {
    checkOptions('listen', options, ['port', 'host', 'protocol', 'token']);
    const { protocol = 'resp', token } = options;
    const isUpstash = protocol === 'upstash';
    if (!isUpstash && protocol !== 'resp') throw misuse("protocol must be 'resp' or 'upstash'");
    if (!isUpstash && token !== undefined) throw misuse("a token is for protocol: 'upstash'; RESP takes requirepass");
    // Node would take an empty host, as from a variable that is not set, for every interface.
    if (options.host !== undefined && !(typeof options.host === 'string' && options.host.trim()))
      throw misuse("host must be an address such as '127.0.0.1'");
    const opening =
      elsewhere()?.listen(this.#address, options) ??
      (isUpstash ? upstash().openHttpPort : openPorts)(this.#endpoint, options);
    const gate = opening.catch(() => undefined);
    this.#gates.push(gate);
    const { host, port } = await opening;
    if (isUpstash) return { host, port, url: `http://${hostAndPort(dialledHost(host), port)}` };
    if (this.#gates.includes(gate)) this.#show({ host: dialledHost(host), port });
    return { host, port };
  }

  /** Stops serving over TCP and HTTP. */
  async close(): Promise<void> {
    this.#show(this.#address);
    await Promise.all(this.#gates.splice(0).map(async (gate) => (await gate)?.close()));
  }

  /** Clears the server and ends its TCP. One from `createServer` is gone for good. */
  [Symbol.dispose](): void {
    void this[Symbol.asyncDispose]();
  }

  /** The same, waiting until its TCP ports are free. */
  [Symbol.asyncDispose](): Promise<void> {
    const closed = this.close();
    const guest = elsewhere();
    guest?.ask('dispose', [this.#address]);
    if (guest) return closed;
    this.reset();
    if (!isOwn(this.#endpoint.address)) return closed;
    for (const node of [this.#endpoint, ...this.#endpoint.deployment.nodes]) {
      node.stop();
      forget(node.address);
    }
    return closed;
  }

  #show(address: Address): void {
    Object.assign(this, describeAddress(address));
  }
}
