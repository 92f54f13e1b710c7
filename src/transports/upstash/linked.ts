// A request of a process that shares another's servers. The guest asks for the request's events until it has had the last.
import type { Address } from '../../network/address';
import type { Guest } from '../link/guest';
import type { Later } from '../link/session';
import { exchangeAt } from './exchange';
import { isLast, type Cancel, type Listen, type RestEvent, type RestRequest } from './messages';

let count = 0;

/** The guest's side. */
export function exchangeWith({ link }: Guest, address: Address, request: RestRequest, listen: Listen): Cancel {
  const id = ++count;
  let isOver = false;
  const ask = (...args: unknown[]): Promise<RestEvent[]> =>
    (link.answerTo('upstash', [id, ...args]) as Promise<RestEvent[]>).catch(() => [{ kind: 'dropped' }]);
  const pass = (events: RestEvent[]): void => {
    for (const event of events) {
      if (isOver) return;
      isOver = isLast(event);
      listen(event);
    }
    if (!isOver) void ask('read').then(pass);
  };
  void ask('send', address, request).then(pass);
  return () => {
    if (!isOver) void ask('cancel');
    isOver = true;
  };
}

interface Open {
  readonly events: RestEvent[];
  cancel?: Cancel;
  wake?: () => void;
}

/** The host's side, for one guest. */
export class GuestRequests {
  private readonly open = new Map<number, Open>();

  /** No promise, as none would settle while the host is in a `*Sync` call. */
  answer([id, step, address, request]: unknown[]): Later {
    if (step === 'send') this.send(id as number, address as Address, request as RestRequest);
    else if (step === 'cancel') this.forget(id as number);
    return (give) => {
      const open = this.open.get(id as number);
      if (!open) return give([]);
      open.wake = () => {
        open.wake = undefined;
        if (open.events.some(isLast)) this.forget(id as number);
        give(open.events.splice(0));
      };
      if (open.events.length > 0) open.wake();
    };
  }

  end(): void {
    for (const id of this.open.keys()) this.forget(id);
  }

  private send(id: number, address: Address, request: RestRequest): void {
    const open: Open = { events: [] };
    open.cancel = exchangeAt(address, request, (event) => {
      open.events.push(event);
      open.wake?.();
    });
    this.open.set(id, open);
  }

  private forget(id: number): void {
    const open = this.open.get(id);
    this.open.delete(id);
    open?.cancel?.();
    open?.wake?.();
  }
}
