import { connect } from 'node:net';
import type { Address } from '../../network/address';
import type { DistantPeer } from '../home';
import { advertise, type ServedPort } from '../ports';
import type { Port } from '../tcp';
import { Link } from './link';
import { relay } from './relay';
import { feed, wireOf } from './sockets';
import { blockUntil } from './thread';

const GONE = 'redis-double: the process that held the servers has ended';

/** This process's way to the servers of another. It connects when it is first used. */
export class Guest {
  private plain?: Link = undefined;
  /** For the controls, which are synchronous. It costs a thread, so clients do not use it. */
  private blocking?: Link = undefined;
  private closeRelay?: () => void = undefined;
  isLost = false;

  constructor(
    readonly path: string,
    private readonly onLost: () => void,
  ) {}

  get link(): Link {
    if (this.plain) return this.plain;
    const socket = connect(this.path).unref();
    feed(socket, (this.plain = new Link(wireOf(socket), () => this.lose())));
    return this.plain;
  }

  dial(address: Address, peer: DistantPeer): void {
    this.link.dial(address, peer);
  }

  /** Blocks until the host has answered. */
  ask(name: string, args: unknown[]): unknown {
    let outcome: { isAnswer: boolean; value: unknown } | undefined;
    (this.blocking ?? this.connectBlocking()).ask(name, args, (isAnswer, value) => (outcome = { isAnswer, value }));
    blockUntil(() => outcome !== undefined);
    if (!outcome?.isAnswer) throw outcome?.value;
    return outcome.value;
  }

  /** Has the host listen. This process stays alive meanwhile, as it would for a port of its own. */
  async listen(address: Address, options: object): Promise<Port> {
    const { link } = this;
    const [place, served] = (await link.answerTo('listen', [address, options])) as [Omit<Port, 'close'>, ServedPort[]];
    const undos = [link.hold(), ...served.map(advertise)];
    return {
      ...place,
      async close() {
        for (const undo of undos) undo();
        if (link.failure === undefined) await link.answerTo('close', [address]);
      },
    };
  }

  private connectBlocking(): Link {
    try {
      this.closeRelay = relay('connect', this.path, (wire) => (this.blocking = new Link(wire, () => this.lose())));
    } catch (cause) {
      throw new Error(this.lose(), { cause });
    }
    return this.blocking as Link;
  }

  private lose(): string {
    if (this.isLost) return GONE;
    this.isLost = true;
    this.onLost();
    this.blocking?.ended();
    this.closeRelay?.();
    return GONE;
  }
}
