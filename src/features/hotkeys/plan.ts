import { SLOT_COUNT } from '../../data/slot';
import type { Client } from '../../kernel/client';
import { integerBetween, keyword, positive } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import { declareOptions, value, values } from '../../kernel/commands/options';
import type { Bytes } from '../../protocol/reply';
import { memberOf } from '../cluster/member';
import { parseSlot } from '../cluster/slot-stats';
import { isInCluster } from '../replication/topology';
import type { Plan } from './session';

function parseMetrics(args: Bytes[]): string[] {
  if (args.length < 4 || keyword(args[2]) !== 'metrics') throw error('METRICS parameter is required');
  const count = integerBetween(args[3], 1, 2, 'METRICS count must be > 0 and <= 2');
  if (4 + count > args.length) throw error('METRICS count does not match number of metric types provided');
  const metrics = args.slice(4, 4 + count).map(keyword);
  if (!metrics.includes('cpu') && !metrics.includes('net')) {
    throw error('METRICS no valid metrics passed. Supported: CPU|NET');
  }
  if (metrics[0] === metrics[1]) throw error(`METRICS ${metrics[0].toUpperCase()} defined more than once!`);
  return metrics;
}

function slotsLength(args: Bytes[], first: number, client: Client): number {
  if (!isInCluster(client.server)) throw error('SLOTS parameter cannot be used in non-cluster mode');
  if (first === args.length) return 1;
  return 1 + integerBetween(args[first], 1, SLOT_COUNT, `SLOTS count must be between 1 and ${SLOT_COUNT}`);
}

function parseSlots([, ...words]: Bytes[], client: Client): number[] {
  const { slots: map, shard } = memberOf(client);
  const slots = new Set<number>();
  for (const slot of words.map(parseSlot)) {
    if (map.ownerOf(slot) !== shard) throw error(`slot ${slot} not handled by this node`);
    if (slots.has(slot)) throw error('duplicate slot number');
    slots.add(slot);
  }
  return [...slots].sort((a, b) => a - b);
}

const OPTIONS = declareOptions({
  count: value((arg) => integerBetween(arg, 1, 64, 'COUNT must be between 1 and 64')),
  duration: value((arg) => integerBetween(arg, 1, 1_000_000, 'DURATION must be between 1 and 1000000')),
  sample: value((arg) => positive(arg, 'SAMPLE ratio must be positive')),
  slots: values<number[], Client>(slotsLength, parseSlots, {
    once: true,
    conflict: () => error('SLOTS parameter already specified'),
    missing: () => error('not enough slot numbers provided'),
  }),
});

export function parsePlan(client: Client, args: Bytes[]): Plan {
  const metrics = parseMetrics(args);
  const { count = 10, duration, sample = 1, slots } = OPTIONS.parse(client, args, 4 + metrics.length, client);
  return { metrics, count, seconds: duration, ratio: sample, slots };
}
