// The other side of door.ts.
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { afterRealDelay } from '../../kernel/time/real-delay';
import { isRunning } from '../claimant';
import { linkClosers, type DistantPeer } from '../home';
import type { ServedPort } from '../ports';
import { LINK_WORD } from '../socket-peer';
import { WELCOME, type Greeting } from './door';
import { LINK_VERSION } from './frames';
import { Link, throwAtTopLevel } from './link';
import { feed, wireOf } from './sockets';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_LENGTH = 4096;

class NoAnswer extends Error {}

/** Gives a socket that the server has let in. It no longer keeps the process alive. */
export function knock(options: NetConnectOpts, greeting: Omit<Greeting, 'version'>): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = connect(options).setNoDelay();
    const refuse = (error: Error): void => {
      cancel();
      socket.destroy();
      reject(error);
    };
    const cancel = afterRealDelay(TIMEOUT_MS, () => refuse(new NoAnswer(`no answer in ${TIMEOUT_MS / 1000} seconds`)));
    const stranger = (): void => refuse(new Error('what listens there is not redis-double'));
    let answer = '';
    const read = (chunk: Buffer): void => {
      answer += chunk.toString();
      if (!answer.includes('\n') && answer.length < MAX_ANSWER_LENGTH) return;
      if (answer.startsWith(`-${LINK_WORD} `)) return refuse(new Error(answer.slice(LINK_WORD.length + 1).trim()));
      if (answer !== WELCOME) return stranger();
      cancel();
      resolve(socket.off('data', read).off('close', stranger).unref());
    };
    socket.on('error', refuse).on('close', stranger).on('data', read);
    const text = Buffer.from(JSON.stringify({ ...greeting, version: LINK_VERSION })).toString('base64');
    socket.write(`${LINK_WORD} ${text}\r\n`);
  });
}

const links = new Map<ServedPort, Promise<Link | undefined>>();

async function linkTo(served: ServedPort): Promise<Link | undefined> {
  const { host, port, name } = served;
  const forget = (): string => (links.delete(served), 'redis-double: the server has stopped listening on its port');
  try {
    // Something else may have the port by now.
    const socket = await (isRunning(parseInt(name, 10)) ? knock({ host, port }, { name }) : Promise.reject());
    const link = new Link(wireOf(socket), forget);
    feed(socket, link);
    const close = (): void => void socket.destroy();
    linkClosers.add(close);
    socket.on('close', () => linkClosers.delete(close));
    return link;
  } catch (error) {
    forget();
    if (error instanceof NoAnswer) {
      const why = 'A process that listens cannot answer during a *Sync call; use spawn, exec or fork.';
      throwAtTopLevel(
        new Error(`redis-double: the parent process that serves port ${port} gave ${error.message}. ${why}`),
      );
    }
    return undefined;
  }
}

/** Connects a client to the server that an ancestor serves at a port. */
export function dialPort(served: ServedPort, peer: DistantPeer): void {
  if (!links.has(served)) links.set(served, linkTo(served));
  void links.get(served)?.then((link) => (link ? link.dial(served, peer) : peer.connected(undefined)));
}
