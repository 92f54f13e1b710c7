import { SLOT_COUNT, slotOf } from '../../data/slot';
import type { Bytes } from '../../protocol/reply';
import type { Node, Shard } from '../replication/shard';

export type SlotRange = [first: number, last: number];

/** Which shard serves each hash slot. */
export class SlotMap<N extends Node = Node> {
  private readonly owners = new Uint8Array(SLOT_COUNT);

  constructor(readonly shards: readonly Shard<N>[]) {
    this.spreadEvenly();
  }

  get nodes(): N[] {
    return this.shards.flatMap((shard) => shard.nodes);
  }

  /** As `redis-cli --cluster create` does. */
  spreadEvenly(): void {
    const share = SLOT_COUNT / this.shards.length;
    this.shards.forEach((_, index) => this.owners.fill(index, Math.round(index * share)));
  }

  ownerOf(slot: number): Shard<N> {
    return this.shards[this.owners[slot]];
  }

  assign(slot: number, shard: Shard<N>): void {
    this.owners[slot] = this.shards.indexOf(shard);
  }

  rangesOf(shard: Shard): SlotRange[] {
    const index = this.shards.findIndex((candidate) => candidate === shard);
    const ranges: SlotRange[] = [];
    for (let first = this.owners.indexOf(index); first >= 0;) {
      let last = first;
      while (this.owners[last + 1] === index) last++;
      ranges.push([first, last]);
      first = this.owners.indexOf(index, last + 1);
    }
    return ranges;
  }
}

export function keysInSlot({ server }: Node, slot: number): Bytes[] {
  return server.random.order.of(server.databases[0].keyspace.values.keys().filter((key) => slotOf(key) === slot));
}
