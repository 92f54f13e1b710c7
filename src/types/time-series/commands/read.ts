import { UINT64_MAX } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import type { Handler } from '../../../kernel/commands/define';
import { editor, facts, indexOfWord, isWord } from '../../../kernel/commands/module-commands';
import { double, keyed, map, status, type Bytes, type Reply } from '../../../protocol/reply';
import type { Chunk } from '../chunk';
import { dropBrokenLinks, pendingSample } from '../compaction';
import { failure } from '../errors';
import { run, type Query } from '../query';
import type { TimeSeries } from '../series';
import { asSigned, type Time } from '../time';
import { findSeries, readSeries } from './keys';
import { readQuery } from './query-options';
import { sampleMaker } from './samples';

export const wantsLatest = (args: Bytes[]): boolean => indexOfWord(args, 'latest') >= 0;

/** An empty list if there is no sample. */
export function newestOf(client: Client, series: TimeSeries, isLatest: boolean): Reply {
  const sample = (isLatest && pendingSample(client.db, series)) || series.newest;
  return sample ? sampleMaker(client)(sample[0], sample[1]) : [];
}

export function rangeOf<Item>(
  { db }: Client,
  series: TimeSeries,
  query: Query,
  isLatest: boolean,
  make: (time: Time, value: number) => Item,
): Item[] {
  const newest = series.newest?.[0] ?? 0;
  const looksAhead = isLatest && series.source !== undefined && query.to > newest;
  return run(series, query, looksAhead ? () => pendingSample(db, series) : undefined, make);
}

export const get: Handler = (client, args) => {
  const series = readSeries(client, args[1]);
  const option = args.at(2);
  if (option !== undefined && !isWord(option, 'latest')) throw failure('wrong 3rd argument');
  return newestOf(client, series, option !== undefined);
};

export const range =
  (isReversed: boolean): Handler =>
  (client, args) =>
    rangeOf(
      client,
      readSeries(client, args[1]),
      readQuery(args, 2, isReversed),
      wantsLatest(args),
      sampleMaker(client),
    );

/** Lists that each start with a name. In RESP3 they are a map from that name to the rest. */
export function byName({ protocol }: Client, lists: Reply[][]): Reply {
  if (protocol === 2) return lists;
  const items: Reply[] = [];
  for (let i = 0; i < lists.length; i++) items.push(lists[i][0], lists[i].slice(1));
  return map(items);
}

const describeChunk = ({ times, lastTime, size }: Chunk): Reply =>
  facts({
    startTimestamp: asSigned(times[0] ?? -1),
    endTimestamp: asSigned(lastTime ?? -1),
    samples: times.length,
    size,
    bytesPerSample: double(times.length > 0 ? Math.fround(size / times.length) : 0),
  });

/** It may drop a broken link, so Redis counts it as a write. */
export const info: Handler = editor((client, args) => {
  const series = findSeries(client, args[1]);
  dropBrokenLinks(client.db, series);
  const { options, chunks, horizon } = series;
  const rules = series.rules.map((rule) => [
    rule.destination,
    rule.duration,
    status(rule.aggregation.toUpperCase()),
    rule.alignment,
  ]);
  return facts({
    totalSamples: chunks.reduce((total, chunk) => total + chunk.times.length - chunk.indexOf(horizon), 0),
    memoryUsage: series.memoryUsage(),
    firstTimestamp: asSigned(series.first(horizon, UINT64_MAX)?.[0] ?? 0),
    lastTimestamp: asSigned(series.newest?.[0] ?? 0),
    retentionTime: options.retention,
    chunkCount: chunks.length,
    chunkSize: options.chunkSize,
    chunkType: status(options.isCompressed ? 'compressed' : 'uncompressed'),
    duplicatePolicy: options.policy ? status(options.policy) : null,
    labels: keyed(options.labels.flat()),
    sourceKey: series.source ?? null,
    rules: byName(client, rules),
    ignoreMaxTimeDiff: options.ignoredTime,
    ignoreMaxValDiff: double(options.ignoredValue),
    ...(indexOfWord(args, 'debug') >= 0 && { keySelfName: series.name, Chunks: chunks.map(describeChunk) }),
  });
});
