import type { Client } from '../../../kernel/client';
import type { Handler } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { editing, isWord } from '../../../kernel/commands/module-commands';
import { OK, ReplyError, type Bytes } from '../../../protocol/reply';
import { isInReach } from '../../slots';
import { Bucket } from '../aggregations';
import { compactDeleted, dropBrokenLinks } from '../compaction';
import { failure, TO_THE_KEYS, unparsable } from '../errors';
import { TimeSeries, type Rule, type SeriesOptions } from '../series';
import { defaultOptions, parseDefaultRules, type DefaultRule } from '../settings';
import { bucketStart } from '../time';
import { findSeries, missingKey } from './keys';
import { parseTime, readAggregation, readQuery } from './query-options';
import { readSeriesOptions } from './series-options';

function createAt({ db, server }: Client, name: Bytes, options: Partial<SeriesOptions>): TimeSeries {
  return db.put(name, Object.assign(new TimeSeries({ ...defaultOptions(server.config), ...options }), { name }));
}

function link(
  source: TimeSeries,
  target: TimeSeries,
  { aggregation, duration, alignment }: Omit<Rule, 'destination' | 'bucket'>,
): void {
  source.rules.push({ destination: target.name, aggregation, duration, alignment, bucket: new Bucket(aggregation) });
  target.source = source.name;
}

function addDefaultRule(client: Client, source: TimeSeries, rule: DefaultRule): void {
  const { duration, alignment, retention } = rule;
  const aggregation = rule.aggregation.toUpperCase();
  const key = [source.name, aggregation, duration, ...(alignment ? [alignment] : [])].join('_');
  if (!isInReach(client.server, source.name, key)) return;
  editing(client.db, key, () => {
    if (client.db.findAny(key) !== undefined) return;
    const labels = [...source.options.labels, ['aggregation', aggregation], ['time_bucket', `${duration}`]] as const;
    const isCompressed = client.server.config['ts-encoding'] === 'compressed';
    const options = { retention, labels, isCompressed, policy: undefined, ignoredTime: 0, ignoredValue: 0 };
    link(source, createAt(client, key, options), rule);
  });
}

/** For a command that adds a sample to a key that is not there. Only such a series gets the default rules. */
export function createImplicitly(client: Client, args: Bytes[]): TimeSeries {
  const series = createAt(client, args[1], readSeriesOptions(args));
  for (const rule of parseDefaultRules(client.server.config['ts-compaction-policy']))
    addDefaultRule(client, series, rule);
  return series;
}

export const create: Handler = (client, args) => {
  const { db } = client;
  const options = readSeriesOptions(args);
  return editing(db, args[1], () => {
    if (db.findAny(args[1]) !== undefined) throw failure('key already exists');
    createAt(client, args[1], options);
    db.noted(args[1], 'module', 'ts.create');
    return OK;
  });
};

export const alter: Handler = (client, args) => {
  const changes = readSeriesOptions(args);
  return editing(client.db, args[1], () => {
    const { options } = findSeries(client, args[1]);
    Object.assign(options, changes, { isCompressed: options.isCompressed });
    client.db.noted(args[1], 'module', 'ts.alter');
    return OK;
  });
};

export const deleteRange: Handler = (client, args) => {
  const key = args[1];
  const { from, to } = readQuery(args, 2, false);
  return editing(client.db, key, () => {
    const series = findSeries(client, key);
    const { horizon, newest } = series;
    if (horizon > 0 && series.rules.some((rule) => bucketStart(from, rule) < horizon)) {
      throw failure(
        'When a series has compactions, deleting samples or compaction buckets beyond the series retention period is not possible',
      );
    }
    const count = series.delete(from, to);
    if (series.rules.length > 0) compactDeleted(client.db, series, from, to, newest?.[0] ?? 0);
    client.db.noted(key, 'module', 'ts.del');
    return count;
  });
};

/** Runs an edit on a series whose links are known to hold. */
const withLinks = <Result>(client: Client, key: Bytes, edit: (series: TimeSeries) => Result): Result =>
  editing(client.db, key, () => {
    const series = findSeries(client, key);
    dropBrokenLinks(client.db, series);
    return edit(series);
  });

export const createRule: Handler = (client, args) => {
  const [, from, to, word] = args;
  if (!isWord(word, 'aggregation')) throw wrongArity('ts.createrule');
  const aggregation = readAggregation(args[4], args[5]);
  const alignment = parseTime(args[6] ?? '0');
  if (alignment === undefined) throw unparsable('alignTimestamp');
  if (from === to) throw failure('the source key and destination key should be different');
  withLinks(client, from, (source) => {
    if (source.source !== undefined) throw failure('the source key already has a source rule');
    const lacking = (['read', 'write'] as const).find((access) => !client.mayUse(to, access));
    if (lacking) throw new ReplyError(`NOPERM the current user doesn't have the ${lacking} ${TO_THE_KEYS}`);
    if (!isInReach(client.server, from, to)) throw missingKey();
    withLinks(client, to, (target) => {
      if (target.rules.length > 0) throw failure('the destination key already has a dst rule');
      if (target.source !== undefined) throw failure('the destination key already has a src rule');
      link(source, target, { ...aggregation, alignment });
    });
  });
  client.db.noted(from, 'module', 'ts.createrule:src');
  client.db.noted(to, 'module', 'ts.createrule:dest');
  return OK;
};

export const deleteRule: Handler = (client, [, from, to]) => {
  withLinks(client, from, ({ rules }) => {
    const at = rules.findIndex(({ destination }) => destination === to);
    if (at < 0) throw failure('compaction rule does not exist');
    rules.splice(at, 1);
    withLinks(client, to, (target) => (target.source = undefined));
  });
  client.db.noted(from, 'module', 'ts.deleterule:src');
  client.db.noted(to, 'module', 'ts.deleterule:dest');
  return OK;
};
