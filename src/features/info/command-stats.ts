import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { CommandStats } from '../../kernel/stats';

const usedCommands = ({ stats, random }: Server): { name: string; counts: CommandStats }[] =>
  random.order.byName([...stats.commands].map(([{ name }, counts]) => ({ name, counts })));

export function commandStats(server: Server): InfoFields {
  const fields: InfoFields = {};
  for (const { name, counts } of usedCommands(server)) {
    const { calls, microseconds, rejected, failed } = counts;
    const perCall = (calls === 0 ? 0 : microseconds / calls).toFixed(2);
    fields[`cmdstat_${name}`] =
      `calls=${calls},usec=${microseconds},usec_per_call=${perCall},rejected_calls=${rejected},failed_calls=${failed}`;
  }
  return fields;
}

/** How many calls took up to each number of microseconds. Those that were not timed count as the quickest. */
export function cumulativeLatencies({ calls, histogram = [] }: CommandStats): [microseconds: number, calls: number][] {
  const rows: [number, number][] = [];
  let remaining = calls;
  for (let bucket = histogram.length - 1; bucket > 0; bucket--) {
    if (!histogram[bucket]) continue;
    rows.unshift([2 ** bucket, remaining]);
    remaining -= histogram[bucket];
  }
  return remaining > 0 ? [[1, remaining], ...rows] : rows;
}

export function latencyStats(server: Server): InfoFields {
  const { config } = server;
  const fields: InfoFields = {};
  const percentiles = config['latency-tracking-info-percentiles'];
  if (!config['latency-tracking'] || percentiles === '') return fields;
  for (const { name, counts } of usedCommands(server)) {
    if (counts.calls === 0) continue;
    const rows = cumulativeLatencies(counts);
    const at = (percentile: number): number =>
      rows.find(([, calls]) => 100 * calls >= percentile * counts.calls)?.[0] ?? 0;
    fields[`latency_percentiles_usec_${name}`] = percentiles
      .split(' ')
      .map((percentile) => `p${percentile}=${at(Number(percentile)).toFixed(3)}`)
      .join(',');
  }
  return fields;
}
