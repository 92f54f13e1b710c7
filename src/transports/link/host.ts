import { allEndpoints, deploymentsOf } from '../../network/registry';
import { attempt } from '../failure';
import { linkClosers } from '../home';
import { ownName } from '../ports';
import { privatePath, removeDeadLinks } from './folder';
import { relay } from './relay';
import { Session, type Service } from './session';
import { endSpawning, spawnSync, type SpawnOptions } from './spawn-sync';
import { PAUSE_MS } from './thread';

/** How long the child of a `*Sync` call may wait, doing nothing else, for a clock or an event loop that stands still. */
const STALL_MS = 5000;

const STALLED =
  "redis-double: a command waits for the server's clock, which is frozen or faked, and the parent cannot move it " +
  'during a *Sync call. Start this process with spawn, exec or fork.';

const BLOCKED =
  'redis-double: the parent holds the servers, and cannot open a port during a *Sync call. Start this process with ' +
  'spawn, exec or fork.';

/** Serves this process's servers to its guests. */
export class Host {
  readonly path: string;
  private readonly sessions = new Set<Session>();
  private readonly closeRelay: () => void;

  /** Once `isOver`, it serves no more. */
  constructor(serviceForGuest: () => Service, isOver: () => boolean) {
    [this.path, this.closeRelay] = attempt('open the link to other processes', () => {
      removeDeadLinks();
      const path = privatePath(ownName());
      const close = relay('listen', path, (wire) => {
        const session = new Session(wire, serviceForGuest());
        this.sessions.add(session);
        return {
          receive: (bytes) => (isOver() ? this.close() : session.receive(bytes)),
          ended: () => void (this.sessions.delete(session) && !isOver() && session.ended()),
        };
      });
      return [path, close] as const;
    });
    linkClosers.add(() => this.close());
  }

  /** Does what Node's binding of that name does, and serves the guests meanwhile. */
  spawnSync(options: SpawnOptions): unknown {
    const earlier = new Set(this.sessions);
    let quiet = 0;
    return spawnSync(options, (wasQuiet) => {
      if (this.sessions.size === 0) return;
      quiet = wasQuiet ? quiet + PAUSE_MS : 0;
      this.runTimers();
      for (const session of this.sessions) session.sendGrowth();
      if (quiet === STALL_MS) for (const session of this.sessions) if (!earlier.has(session)) this.endStall(session);
    });
  }

  close(): void {
    this.closeRelay();
    endSpawning();
  }

  /** The event loop would have. */
  private runTimers(): void {
    for (const deployment of deploymentsOf(allEndpoints())) {
      if (deployment.clock.fireDue()) deployment.tick();
    }
  }

  private endStall(session: Session): void {
    for (const id of session.promised) session.send({ kind: 'fatal', id, message: BLOCKED });
    for (const [id, { connection }] of session.peers) {
      if (connection?.waiting === 'timed' && !connection.client.server.clock.isRunning)
        session.send({ kind: 'fatal', id, message: STALLED });
    }
  }
}
