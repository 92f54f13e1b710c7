import { Connection, type Peer } from '../server/connection';
import { Server } from '../server/server';
import type { Address } from './address';

/** A server at an address, which may be stopped. */
export class Endpoint {
  readonly server = new Server();
  isStopped = false;

  constructor(readonly address: Address) {}

  /** Undefined when the connection is refused. */
  accept(peer: Peer): Connection | undefined {
    return this.isStopped ? undefined : new Connection(this.server, peer);
  }
}
