import { Client } from '../kernel/client';
import type { Setting } from '../kernel/config/definitions';
import { Connection, type Peer } from '../kernel/connection';
import type { Profile } from '../kernel/module';
import { Server } from '../kernel/server';
import { Sleep } from '../kernel/sleep';
import { Feed } from '../kernel/switchboard';
import type { Address } from './address';
import { Deployment } from './deployment';
import { logIfAsked } from './history';
import { profileOf } from './options';
import { checkFit, type Presets } from './presets';

/** Something else that leads to a server, and must go down and up with it: a TCP listener. */
export interface Gate {
  open(): void;
  shut(): void;
}

/** A server at an address. It begins as a deployment of its own, and may become a node of a larger one. */
export class Endpoint {
  readonly server: Server;
  readonly gates = new Set<Gate>();
  /** Told when it has become part of a larger deployment, and when that gains a node. */
  readonly joins = new Feed<void>();
  readonly tcpPorts = new Map<object, number>();
  deployment: Deployment;
  isStopped = false;
  /** Told whenever something may change, so that `resetAll` can pass over the servers that nothing has touched. */
  onUse?: () => void = undefined;
  private ownClient?: Client;
  /** While it hangs: for each client that is connecting, what has it dial again. */
  private stalled?: (() => void)[] = undefined;

  constructor(
    /** It changes only when a stand-alone server has learnt its port. */
    public address: Address,
    profile: Profile = profileOf(),
  ) {
    const server = (this.server = new Server(profile));
    server.settings.keep(server.modules.settings.get('port') as Setting, `${this.port}`);
    server.turnEnds.add(() => this.onUse?.()).set(true);
    this.deployment = new Deployment(this);
    logIfAsked(this);
  }

  get host(): string {
    return 'path' in this.address ? this.address.path : this.address.host;
  }

  get port(): number {
    return 'path' in this.address ? 0 : Number(this.address.port);
  }

  /** The client behind `call`. */
  get client(): Client {
    return (this.ownClient ??= new Client(this.server));
  }

  /** Undefined when the connection is refused. */
  accept(peer: Peer): Connection | undefined {
    this.onUse?.();
    return this.isStopped ? undefined : new Connection(this.server, peer);
  }

  dropConnections(): void {
    const { server } = this;
    server.turn(() => server.clients.forEach((client) => client.close()));
  }

  stop(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.gates.forEach((gate) => gate.shut());
    this.dropConnections();
    this.wake();
  }

  /** As a frozen process does, it keeps its connections, and reads what they have sent once it goes on. */
  hang(): void {
    if (this.isStopped) this.start();
    this.onUse?.();
    this.stalled ??= [];
    (this.server.sleep ??= new Sleep(this.server)).makeEndless();
  }

  /** Returns whether it hangs. If so, `redial` is called when that is over. */
  stall(redial: () => void): boolean {
    return this.stalled?.push(redial) !== undefined;
  }

  start(): void {
    if (this.stalled) this.wake();
    if (!this.isStopped) return;
    this.isStopped = false;
    this.gates.forEach((gate) => gate.open());
  }

  /** Stops or hangs if another node does. */
  shareOutage({ isStopped, stalled }: Endpoint): void {
    if (isStopped) this.stop();
    else if (stalled) this.hang();
  }

  /** Throws if the settings cannot be given to the server as it is. */
  checkFit(presets: Presets): void {
    checkFit(this.server, presets, this.ownClient);
  }

  reset(): void {
    // What waits for a sleeping server runs first, so that none of it writes into the next test.
    while (this.server.sleep) this.server.sleep.end();
    this.ownClient?.close();
    this.ownClient = undefined;
    this.server.turn(() => this.server.reset());
    this.start();
  }

  private wake(): void {
    const { stalled = [] } = this;
    this.stalled = undefined;
    this.server.sleep?.end();
    for (const redial of stalled) redial();
  }
}
