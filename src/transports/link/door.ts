// The way into a link through a server's own port: a connection that opens with a greeting in place of a command.
import type { Socket } from 'node:net';
import { scheduler } from 'node:timers/promises';
import { isLocalPeer } from '../../data/hosts';
import { misuse } from '../../data/usage';
import { userOf, Users, type User } from '../../features/acl/users';
import { auth } from '../../features/connection/handshake';
import type { Client } from '../../kernel/client';
import type { Server } from '../../kernel/server';
import type { Endpoint } from '../../network/endpoint';
import { fromText, toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import { ownName } from '../ports';
import { LINK_WORD } from '../socket-peer';
import { listenOnPath, type Listener } from '../tcp';
import { privatePath } from './folder';
import { LINK_VERSION } from './frames';
import { Session, type Service } from './session';
import { feed, wireOf } from './sockets';

export interface Greeting {
  readonly version: number;
  /** A descendant names the process whose port it means, and gets only connections. Others get only the controls. */
  readonly name?: string;
  readonly url?: string;
  readonly username?: string;
  readonly password?: string;
}

export const WELCOME = `+${LINK_WORD}\r\n`;

/** Where the controls of a stopped server are, whose port has to refuse connections. */
export const sidePath = (port: number): string => privatePath(`port-${port}`);

function mayDebug({ commands }: Server, user: User | undefined): boolean {
  const debug = commands.named('debug');
  return !!user?.isEnabled && !!debug && !user.permissions?.deny(debug, ['debug', 'help']);
}

/** Logs the client in, and gives a function that throws unless its user may still use the controls. */
function admit(client: Client, { username, password }: Greeting): () => void {
  const { server } = client;
  const users = server.get(Users);
  if (username || password) {
    client.args = ['auth', fromText(username || 'default'), fromText(password ?? '')];
    server.turn(() => auth(client, client.args));
  }
  if (client.mustAuthenticate) throw new Error('NOAUTH the server needs a password; put it in the URL');
  const { name } = userOf(client);
  return () => {
    if (mayDebug(server, users.byName.get(name))) return;
    // A reset removes users, and may leave the server open to all.
    if (!users.byName.has(name) && !server.requiresAuthentication && mayDebug(server, users.default)) return;
    throw new Error(`NOPERM the controls need a user who may run DEBUG, and ${toText(name)} may not`);
  };
}

export class Door {
  private readonly sockets = new Set<Socket>();
  private side?: Promise<Listener | void> = undefined;
  private isControlled = false;

  constructor(private readonly endpoint: Endpoint) {}

  /** Takes over a socket from the client that it was taken for. */
  enter(socket: Socket, greeting: Bytes, client: Client): void {
    let service: Service;
    try {
      service = this.serviceFor(client, JSON.parse(Buffer.from(greeting, 'base64').toString()) as Greeting);
    } catch (error) {
      socket.end(`-${LINK_WORD} ${(error as Error).message.replace(/\s/g, ' ')}\r\n`, () => socket.destroy());
      return;
    }
    this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
    socket.write(WELCOME);
    feed(socket, new Session(wireOf(socket), service));
    // A descendant's link outlasts its clients.
    if (!this.isControlled) socket.unref();
  }

  /** A server that was stopped from outside must live on to be started again. */
  openSide(port: number): void {
    const takeLink = this.enter.bind(this);
    const open = async (): Promise<Listener> => {
      const listener = await listenOnPath(this.endpoint.server, sidePath(port), 0, takeLink);
      if (!this.isControlled) listener.unref();
      return listener;
    };
    // Without it, the controls that are connected still work.
    this.side ??= open().catch(() => undefined);
  }

  closeSide(): void {
    void this.side?.then((listener) => listener?.close());
    this.side = undefined;
  }

  close(): void {
    this.closeSide();
    for (const socket of this.sockets) socket.destroy();
  }

  private serviceFor(client: Client, greeting: Greeting): Service {
    const { endpoint } = this;
    const { localAddress } = client;
    if (!isLocalPeer(client.address)) throw new Error('the controls work over loopback only');
    if (greeting.version !== LINK_VERSION) throw new Error('the server runs another version of redis-double');
    if (greeting.name !== undefined) {
      if (greeting.name !== ownName()) throw new Error('another process serves this port now');
      return {
        // It came by the port, so a cluster must tell it of the other nodes' ports.
        dial: (_, peer) => endpoint.accept(Object.assign(peer, { localAddress })),
        answer() {
          throw misuse('this link carries no controls');
        },
      };
    }
    const check = admit(client, greeting);
    check();
    this.isControlled = true;
    return {
      dial: () => undefined,
      async answer(name, args, session) {
        try {
          check();
          return session.perform(endpoint, `${greeting.url}`, name, args);
        } finally {
          // By then a port has followed `stop` or `start`.
          await scheduler.yield();
        }
      },
    };
  }
}
