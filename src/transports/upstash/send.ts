// Sends a request to a server in memory, in whichever process that is.
import type { Address } from '../../network/address';
import { elsewhere } from '../home';
import { exchangeAt } from './exchange';
import { exchangeWith } from './linked';
import { isLast, type Cancel, type RestEvent, type RestRequest, type RestResponse } from './messages';
import { EventQueue } from './event-queue';

/** How the process that makes a request is run. */
export interface Runtime {
  /** Runs a task as Node runs an event of the network. */
  raise(task: () => void): void;
  /** Says whether a request waits for its server, which keeps a program alive. */
  setWaiting(request: object, isWaiting: boolean): void;
  refusal(address: Address): Error;
}

export interface Fetched extends RestResponse {
  /** The text of a stream. */
  readonly queue?: EventQueue;
}

const droppedError = (): Error =>
  Object.assign(new Error('other side closed'), { name: 'SocketError', code: 'UND_ERR_SOCKET' });

/** Fails as Node's `fetch` does. The commands run at once, and the answer takes a turn of the event loop. */
export function send(
  address: Address,
  request: RestRequest,
  signal: AbortSignal | null | undefined,
  runtime: Runtime,
): Promise<Fetched> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(signal.reason);
    let queue: EventQueue | undefined;
    let isAnswered = false;

    const finish = (): void => {
      signal?.removeEventListener('abort', abort);
      runtime.setWaiting(request, false);
    };
    const giveUp = (): void => {
      cancel();
      finish();
    };
    const fail = (error: unknown): void => (queue ? queue.fail(error) : reject(error));
    const abort = (): void => {
      giveUp();
      fail(signal?.reason);
    };
    const deliver = (event: RestEvent): void => {
      if (isLast(event)) finish();
      if (event.kind === 'data') return queue?.push(event.text);
      if (event.kind === 'response')
        return resolve(isLast(event) ? event : { ...event, queue: (queue = new EventQueue(giveUp)) });
      const cause = event.kind === 'refused' ? runtime.refusal(address) : droppedError();
      fail(new TypeError(queue ? 'terminated' : 'fetch failed', { cause }));
    };
    const listen = (event: RestEvent): void => {
      isAnswered = isLast(event);
      runtime.raise(() => deliver(event));
    };

    const guest = elsewhere();
    const cancel: Cancel = guest ? exchangeWith(guest, address, request, listen) : exchangeAt(address, request, listen);
    signal?.addEventListener('abort', abort);
    if (!isAnswered) runtime.setWaiting(request, true);
  });
}
