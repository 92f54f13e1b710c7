import type { Deployment } from '../network/deployment';

/** Keeps what cannot be serialised, such as a snapshot's keys, while a caller has the plain ticket that stands for it. */
export interface Holder {
  hold<Ticket extends object>(ticket: Ticket, thing: object): Ticket;
  redeem(ticket: object): object | undefined;
}

/** What an operation acts on. */
export interface Scope {
  readonly url: string;
  readonly deployment: Deployment;
  readonly holder: Holder;
}

const held = new WeakMap<object, object>();

/** Within a process, a thing is kept for as long as its ticket is. */
export const localHolder: Holder = {
  hold(ticket, thing) {
    held.set(ticket, thing);
    return ticket;
  },
  redeem: (ticket) => held.get(ticket),
};
