import { parseDouble } from '../../../data/float';
import { parseInt64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import type { Handler } from '../../../kernel/commands/define';
import { editing, editor } from '../../../kernel/commands/module-commands';
import { ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { compactAppended, compactInserted } from '../compaction';
import { failure } from '../errors';
import { TimeSeries, type Policy } from '../series';
import { asSigned, asUnsigned, minus, type Sample, type Time } from '../time';
import { existing } from './keys';
import { createImplicitly } from './manage';
import { readPolicy, wordsAfter } from './series-options';

/** A value is written as in JSON. */
const VALUE = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;

const MERGES: Record<Policy, (old: number, value: number) => number> = {
  block() {
    throw failure('Error at upsert, update is not supported when DUPLICATE_POLICY is set to BLOCK mode');
  },
  first: (old) => old,
  last: (_, value) => value,
  min: (old, value) => (old < value ? old : value),
  max: (old, value) => (old > value ? old : value),
  sum: (old, value) => old + value,
};

const notASeries = (): ReplyError => failure('the key is not a TSDB key');

function readTime({ server }: Client, arg: Bytes): Time {
  const time = arg === '*' ? server.now : parseInt64(arg);
  if (time === undefined) throw failure('invalid timestamp');
  return time;
}

function readSample(client: Client, timeArg: Bytes, valueArg: Bytes): Sample {
  const value = VALUE.test(valueArg) ? Number(valueArg) : NaN;
  if (!Number.isFinite(value)) throw failure('invalid value');
  const time = readTime(client, timeArg);
  if (time < 0) throw failure('invalid timestamp, must be a nonnegative integer');
  return [time, value];
}

function isIgnored({ options, source }: TimeSeries, [time, value]: Sample, [newestTime, newestValue]: Sample): boolean {
  const isClose =
    minus(time, newestTime) <= options.ignoredTime && Math.abs(value - newestValue) <= options.ignoredValue;
  return source === undefined && time >= newestTime && isClose;
}

/** Gives the time of the sample, or that of the newest if this one is ignored. */
function insert({ db, server }: Client, series: TimeSeries, sample: Sample, override?: Policy): Time {
  const time = sample[0];
  const value = sample[1];
  const { newest } = series;
  const policy = override ?? series.options.policy ?? (server.config['ts-duplicate-policy'] as Policy);
  if (newest && policy === 'last' && isIgnored(series, sample, newest)) return newest[0];
  if (!newest || time > newest[0]) {
    series.append(time, value);
    if (series.rules.length > 0) compactAppended(db, series, time, value);
  } else {
    if (time < series.horizon) throw failure('Timestamp is older than retention');
    series.upsert(time, value, MERGES[policy]);
    if (series.rules.length > 0) compactInserted(db, series, time);
  }
  return time;
}

function addOne(client: Client, key: Bytes, timeArg: Bytes, valueArg: Bytes, args?: Bytes[]): Time {
  const found = client.db.findAny(key);
  const sample = readSample(client, timeArg, valueArg);
  if (found === undefined && args) return insert(client, createImplicitly(client, args), sample);
  if (!(found instanceof TimeSeries)) throw notASeries();
  const override = args && wordsAfter(args, 'on_duplicate');
  return insert(client, found, sample, override && readPolicy(override));
}

/** The event is published even if the sample is refused. */
export const add: Handler = (client, args) => {
  try {
    return addOne(client, args[1], args[2], args[3], args);
  } finally {
    client.db.changed(args[1], 'module', 'ts.add');
  }
};

export const addMany: Handler = (client, args) => {
  const replies: Reply[] = [];
  for (let at = 1; at < args.length; at += 3) {
    try {
      replies.push(editing(client.db, args[at], () => addOne(client, args[at], args[at + 1], args[at + 2])));
    } catch (problem) {
      if (!(problem instanceof ReplyError)) throw problem;
      replies.push(problem);
    }
  }
  for (let at = 1; at < args.length; at += 3) client.db.noted(args[at], 'module', 'ts.add');
  return replies;
};

/** The series is created before the amount is looked at. */
export const increment = (sign: 1 | -1, event: string): Handler =>
  editor((client, args) => {
    const series = existing(client.db.findAny(args[1]) ?? createImplicitly(client, args));
    const amount = parseDouble(args[2]);
    if (amount === undefined) throw failure('invalid increase/decrease value');
    const [timeArg = ''] = wordsAfter(args, 'timestamp') ?? ['*'];
    const time = asUnsigned(readTime(client, timeArg));
    const [newestTime, newestValue] = series.newest ?? [0, 0];
    if (time < newestTime) {
      throw new ReplyError('TSDB: timestamp must be equal to or higher than the maximum existing timestamp');
    }
    const reply = insert(client, series, [time, newestValue + sign * amount], 'last');
    client.db.noted(args[1], 'module', event);
    return asSigned(reply);
  });
