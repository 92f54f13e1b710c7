import { hostAndPort } from './data/hosts';
import type { OpenGate } from './transports/gate';
import type { Address } from './network/address';
import { call, type Argument, type CallResult } from './controls/call';
import { clockControls, type ClockControls } from './controls/clock-controls';
import type { Deployment } from './network/deployment';
import type { Endpoint } from './network/endpoint';
import type { Delay, Failure, FaultTarget, Undo } from './controls/faults';
import { toSetup } from './network/options';
import type { DatabaseChoice, Dump, Seed } from './controls/shapes';
import { recorder, type RecordedCommand } from './controls/record';
import { endpointAt, forget, isOwn } from './network/registry';
import type { Snapshot } from './controls/snapshot';
import type { ClusterControls, ClusterLayout } from './network/cluster';
import type { SentinelControls, SentinelLayout } from './network/sentinel';
import { checkOptions, misuse } from './data/usage';

// Node 20 leaves these out of the contexts that Jest runs tests in, where `using` would then throw.
for (const name of ['dispose', 'asyncDispose']) {
  if (!(name in Symbol)) Reflect.set(Symbol, name, Symbol.for(`nodejs.${name}`));
}

const data = (): typeof import('./controls/data') => require('./controls/data') as typeof import('./controls/data');

/** A test's hold on a server. At the address of a cluster or a sentinel, it acts on all the nodes that hold data. */
export class RedisDouble {
  readonly host: string;
  readonly port: number;
  readonly url: string;
  readonly #endpoint: Endpoint;
  /** Each is undefined if its `listen` failed. */
  readonly #gates: Promise<OpenGate | undefined>[] = [];

  /** It takes no endpoint, which would bring all of the server's types into the published ones. */
  constructor(address: Address) {
    const { host, port } = (this.#endpoint = endpointAt(address));
    this.host = host;
    this.port = port;
    this.url = 'path' in address ? `unix://${host}` : `redis://${hostAndPort(host, port)}`;
  }

  get #deployment(): Deployment {
    return this.#endpoint.deployment;
  }

  /** The server's one clock. It follows fake timers, and can be moved without them. */
  get clock(): ClockControls {
    return clockControls(this.#deployment);
  }

  /** What SPOP, RANDOMKEY and their like draw from. Setting it, or `reset`, starts its sequence again. */
  get randomSeed(): number {
    return this.#deployment.randomSeed;
  }

  set randomSeed(seed: number) {
    this.#deployment.prepare(toSetup({ randomSeed: seed ?? NaN }), 'own')();
  }

  /** Slots and failovers, once a cluster client has named this address. */
  get cluster(): ClusterControls {
    return (this.#layout('cluster') as ClusterLayout).controls;
  }

  /** Failovers, once a client has named this address as a sentinel's. */
  get sentinel(): SentinelControls {
    return (this.#layout('sentinel') as SentinelLayout).controls;
  }

  /** Runs a command at once, past any faults, and throws if the reply is an error. */
  call(...args: Argument[]): CallResult {
    return call(this.#deployment, args);
  }

  /** Writes keys from plain values, leaving other keys alone. */
  seed<Keys>(keys: Seed<Keys>, choice: DatabaseChoice = {}): void {
    data().seed(this.#deployment, keys, choice);
  }

  /** All keys as plain values, in the shapes that `seed` takes. */
  dump(choice: DatabaseChoice = {}): Dump {
    return data().dump(this.#deployment, choice);
  }

  /** Replaces the keys and functions with those of an RDB file, which is only read. */
  load(file: string | URL): void {
    // A file's contents, passed by mistake, must not end up in an error message.
    if (typeof file !== 'string' && typeof file?.href !== 'string') throw misuse("load() takes a file's path or URL");
    const { loadFile } = require('./transports/load') as typeof import('./transports/load');
    data().loadWith(this.#deployment, (server) => loadFile(server, file));
  }

  /** Copies the keys and scripts. */
  snapshot(): Snapshot {
    return data().takeSnapshot(this.#deployment);
  }

  /** Replaces the keys and scripts with a snapshot's, which can be restored again. */
  restore(snapshot: Snapshot): void {
    data().restoreSnapshot(this.#deployment, snapshot);
  }

  /** Clears data, scripts, settings, faults and the clock. Connected clients stay usable. */
  reset(): void {
    this.#deployment.reset();
  }

  /** A live array of the commands that run from now on, those from Lua included. */
  record(): RecordedCommand[] {
    const log: RecordedCommand[] = [];
    const end: () => void = this.#deployment.observe(recorder(log, () => end()));
    return log;
  }

  /** Answers matching commands with an error, without running them. */
  fail(failure: Failure = {}): Undo {
    return this.#deployment.faults.fail(failure);
  }

  /** Holds matching commands back for a time, and with them the later ones of their connection. */
  delay(delay: Delay): Undo {
    return this.#deployment.faults.delay(delay);
  }

  /** Runs matching commands, then drops the connection before the reply. */
  loseReply(target: FaultTarget = {}): Undo {
    return this.#deployment.faults.loseReply(target);
  }

  /** Closes every connection. Clients may connect again at once. */
  dropConnections(): void {
    for (const node of this.#deployment.nodes) node.dropConnections();
  }

  /** Closes every connection and refuses new ones, with ECONNREFUSED. The data stays. */
  stop(): void {
    for (const node of this.#deployment.nodes) node.stop();
  }

  /** Accepts connections again. */
  start(): void {
    for (const node of this.#deployment.nodes) node.start();
  }

  /** Also serves over TCP, on loopback unless told otherwise, until `close`. Port 0 picks a free one. */
  async listen(options: { port?: number; host?: string } = {}): Promise<{ host: string; port: number }> {
    checkOptions('listen', options, ['port', 'host']);
    const { kind } = this.#deployment.layout;
    if (kind !== 'standalone') throw misuse(`listen() serves a lone server, not a ${kind} set-up`);
    const { openGate } = require('./transports/gate') as typeof import('./transports/gate');
    const opening = openGate(this.#endpoint, { ...options, port: options.port ?? 0 });
    this.#gates.push(opening.catch(() => undefined));
    const { host, port } = await opening;
    return { host, port };
  }

  /** Stops serving over TCP. */
  async close(): Promise<void> {
    await Promise.all(this.#gates.splice(0).map(async (gate) => (await gate)?.close()));
  }

  /** Clears the server and ends its TCP. One from `createServer` is gone for good. */
  [Symbol.dispose](): void {
    void this[Symbol.asyncDispose]();
  }

  /** The same, waiting until its TCP ports are free. */
  [Symbol.asyncDispose](): Promise<void> {
    const closed = this.close();
    this.reset();
    if (!isOwn(this.#endpoint.address)) return closed;
    for (const node of [this.#endpoint, ...this.#deployment.nodes]) {
      node.stop();
      forget(node.address);
    }
    return closed;
  }

  #layout(kind: 'cluster' | 'sentinel'): Deployment['layout'] {
    const { layout } = this.#deployment;
    if (layout.kind === kind) return layout;
    throw misuse(`${this.url} is no ${kind} yet; make a ${kind} client for it first, or pass the ${kind} option`);
  }
}
