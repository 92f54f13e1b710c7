// Sockets that a helper thread reads and writes, so that they work while this thread is blocked.
import type { Socket } from 'node:net';
import type { Wire, WireEnd } from './frames';
import { blockUntil, HelperThread, PAUSE_MS, type Program } from './thread';

type Order = ['listen' | 'connect', path: string] | ['write', id: number, bytes: string] | ['end', id: number];
type Event = ['ready', failure?: string] | ['open' | 'end', id: number] | ['data', id: number, bytes: string];

const program: Program<Order, Event> = (load, post) => {
  const net = load('node:net') as typeof import('node:net');
  const sockets = new Map<number, Socket>();
  let count = 0;
  const carry = (socket: Socket): void => {
    const id = ++count;
    sockets.set(id, socket);
    post(['open', id]);
    socket.on('data', (chunk) => post(['data', id, chunk.toString('latin1')]));
    socket.on('error', () => socket.destroy());
    socket.on('close', () => sockets.delete(id) && post(['end', id]));
  };
  const fail = (error: Error): void => post(['ready', error.message]);
  return (order) => {
    if (order[0] === 'write') sockets.get(order[1])?.write(order[2], 'latin1');
    else if (order[0] === 'end') sockets.get(order[1])?.destroy();
    else if (order[0] === 'listen')
      net
        .createServer(carry)
        .on('error', fail)
        .listen(order[1], () => post(['ready']));
    else {
      const socket = net.connect(order[1], () => {
        carry(socket.off('error', fail));
        post(['ready']);
      });
      socket.on('error', fail);
    }
  };
};

const START_TIMEOUT_MS = 30_000;

/** Listens or connects before it returns, or else throws. Gives a function that closes all of its sockets. */
export function relay(role: 'listen' | 'connect', path: string, onOpen: (wire: Wire) => WireEnd): () => void {
  const ends = new Map<number, WireEnd>();
  let outcome: { failure?: string } | undefined;
  const thread: HelperThread<Order, Event> = new HelperThread(program, (event) => {
    if (event[0] === 'ready') outcome ??= { failure: event[1] };
    else if (event[0] === 'data') ends.get(event[1])?.receive(event[2]);
    else if (event[0] === 'open') {
      const [, id] = event;
      ends.set(
        id,
        onOpen({ write: (bytes) => thread.post(['write', id, bytes]), end: () => thread.post(['end', id]) }),
      );
    } else {
      ends.get(event[1])?.ended();
      ends.delete(event[1]);
    }
  });
  thread.post([role, path]);
  let waited = 0;
  blockUntil((wasQuiet) => outcome !== undefined || (wasQuiet && (waited += PAUSE_MS) > START_TIMEOUT_MS));
  const { failure } = outcome ?? { failure: 'its thread did not start' };
  if (failure === undefined) return () => thread.end();
  thread.end();
  throw new Error(failure);
}
