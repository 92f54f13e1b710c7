import { ReplyEncoder, type Protocol, type Reply } from '../src/core';

/** Returns whether it has dealt with the reply. */
export type ReplyTaker = (reply: Reply, protocol: Protocol) => boolean;

/** Replies that reach a client together. */
export class Delivery {
  /** Each reply is followed by its protocol. */
  constructor(private readonly replies: Reply[]) {}

  /** Offers the replies until one is declined, and spells that one and the rest in RESP. */
  offerTo(take: ReplyTaker | undefined): Buffer[] {
    const { replies } = this;
    let next = 0;
    while (next < replies.length && take?.(replies[next], replies[next + 1] as Protocol)) next += 2;
    if (next === replies.length) return [];
    const encoder = new ReplyEncoder();
    for (; next < replies.length; next += 2) encoder.add(replies[next], replies[next + 1] as Protocol);
    return encoder.take();
  }
}
