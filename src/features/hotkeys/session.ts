import { slotOf } from '../../data/slot';
import { record } from '../../kernel/commands/record';
import type { Call } from '../../kernel/dispatch';
import type { Server } from '../../kernel/server';
import { encodedLength } from '../../protocol/length';
import type { Bytes, Reply } from '../../protocol/reply';

export interface Plan {
  readonly metrics: readonly string[];
  readonly count: number;
  readonly seconds?: number;
  readonly ratio: number;
  /** In ascending order. */
  readonly slots?: readonly number[];
}

/** Past this many keys, the cooler half is forgotten. */
const MAX_KEYS = 10_000;

/** Microseconds or bytes, in all and by key. */
class Tally {
  all = 0;
  inSlots = 0;
  sampled = 0;
  private byKey = new Map<Bytes, number>();

  share(amount: number, keys: Bytes[]): void {
    this.sampled += amount;
    for (const key of keys) this.byKey.set(key, (this.byKey.get(key) ?? 0) + Math.floor(amount / keys.length));
    if (this.byKey.size > MAX_KEYS) this.byKey = new Map(this.hottest(MAX_KEYS / 2));
  }

  hottest(count: number): [Bytes, number][] {
    return [...this.byKey].sort(([, a], [, b]) => b - a).slice(0, count);
  }
}

const bytesOf = ({ args, client, source }: Call, reply: Reply): number =>
  source === 'script' ? 0 : encodedLength(args, 2) + encodedLength(reply, client.protocol);

/** One run of HOTKEYS, from START on. Its time is the mock's own. */
export class Session {
  private readonly cpu = new Tally();
  private readonly net = new Tally();
  private readonly startedAt: number;
  private endsAt: number;

  constructor(
    private readonly server: Server,
    readonly plan: Plan,
  ) {
    this.startedAt = server.stamp;
    this.endsAt = server.stamp + 1000 * (plan.seconds ?? Infinity);
  }

  get isActive(): boolean {
    return this.server.stamp < this.endsAt;
  }

  stop(): void {
    this.endsAt = this.server.stamp;
  }

  note(call: Call, reply: Reply, microseconds: number): void {
    const { slots, ratio } = this.plan;
    const keys = (call.command.locateKeys(call.args) ?? []).map(({ index }) => call.args[index]);
    const isInSlots = !slots || (keys.length > 0 && slots.includes(slotOf(keys[0])));
    const isSampled = isInSlots && (ratio === 1 || this.server.random.next() < 1 / ratio);
    const count = (tally: Tally, amount: number): void => {
      tally.all += amount;
      if (isInSlots) tally.inSlots += amount;
      if (isSampled) tally.share(amount, keys);
    };
    count(this.cpu, microseconds);
    count(this.net, bytesOf(call, reply));
  }

  report(slotRanges: Reply[]): Reply {
    const { cpu, net } = this;
    const { metrics, count, ratio, slots } = this.plan;
    const [hasCpu, hasNet] = [metrics.includes('cpu'), metrics.includes('net')];
    return record({
      'tracking-active': +this.isActive,
      'sample-ratio': ratio,
      'selected-slots': slotRanges,
      ...(slots && ratio > 1 && { 'sampled-commands-selected-slots-us': cpu.sampled }),
      ...(slots && { 'all-commands-selected-slots-us': cpu.inSlots }),
      'all-commands-all-slots-us': cpu.all,
      ...(slots && ratio > 1 && { 'net-bytes-sampled-commands-selected-slots': net.sampled }),
      ...(slots && { 'net-bytes-all-commands-selected-slots': net.inSlots }),
      'net-bytes-all-commands-all-slots': net.all,
      'collection-start-time-unix-ms': this.startedAt,
      'collection-duration-ms': Math.max(Math.min(this.server.stamp, this.endsAt) - this.startedAt, 0),
      ...(hasCpu && { 'total-cpu-time-user-ms': Math.floor(cpu.all / 1000), 'total-cpu-time-sys-ms': 0 }),
      ...(hasNet && { 'total-net-bytes': net.all }),
      ...(hasCpu && { 'by-cpu-time-us': cpu.hottest(count).flat() }),
      ...(hasNet && { 'by-net-bytes': net.hottest(count).flat() }),
    });
  }
}
