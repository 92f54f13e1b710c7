import { UINT64_MAX } from '../../data/integer';
import type { Database } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';
import { Bucket } from './aggregations';
import { TimeSeries, type Rule } from './series';
import { bucketStart, later, minus, plus, type Sample, type Time } from './time';

// A rule writes a bucket to its destination when a sample arrives for a later one. Until then the bucket is open.

export function seriesAt(db: Database, key: Bytes): TimeSeries | undefined {
  const value = db.readAny(key);
  return value instanceof TimeSeries ? value : undefined;
}

/** For LATEST, a late sample and a deletion, Redis looks for a rule's other end in database 0, whichever is selected. */
const firstDatabase = ({ server }: Database): Database => server.databases[0];

const ruleFor = (source: TimeSeries | undefined, destination: Bytes): Rule | undefined =>
  source?.rules.find((rule) => rule.destination === destination);

/** Forgets the links to series that have gone, or have been replaced by others. */
export function dropBrokenLinks(db: Database, series: TimeSeries): void {
  const { source, name } = series;
  if (source !== undefined && !ruleFor(seriesAt(db, source), name)) series.source = undefined;
  series.rules = series.rules.filter(({ destination }) => seriesAt(db, destination)?.source === name);
}

/** Has the series at the other end of each link follow a RENAME. */
export function renameLinks(db: Database, name: Bytes): void {
  const series = db.peek(name);
  if (!(series instanceof TimeSeries)) return;
  const edit = (key: Bytes, change: (other: TimeSeries) => void): void => {
    const other = db.findAny(key);
    if (other instanceof TimeSeries) change(other);
    db.changed(key, undefined, undefined, 0);
  };
  dropBrokenLinks(db, series);
  if (series.source !== undefined) {
    edit(series.source, (source) => Object.assign(ruleFor(source, series.name) ?? {}, { destination: name }));
  }
  for (const { destination } of series.rules) edit(destination, (target) => (target.source = name));
}

/** The sample that the open bucket of a series' source would give. */
export function pendingSample(db: Database, series: TimeSeries): Sample | undefined {
  const { source, name } = series;
  const rule = source === undefined ? undefined : ruleFor(seriesAt(firstDatabase(db), source), name);
  return rule?.start === undefined ? undefined : [rule.start, rule.bucket.result()];
}

/** The bounds of the bucket that a time falls in, cut off at 0. The end is not part of it. */
function boundsAt(rule: Rule, time: Time): { entry: Time; exit: Time } {
  const start = bucketStart(time, rule);
  return { entry: later(start, 0), exit: plus(start, rule.duration) };
}

/** The bucket that a time falls in, filled from the series. */
export function collect(series: TimeSeries, rule: Rule, time: Time): Bucket {
  const { entry, exit } = boundsAt(rule, time);
  const bucket = new Bucket(rule.aggregation, {
    entry,
    exit,
    previous: series.first(series.horizon, minus(entry, 1), true),
  });
  series.scan(later(entry, series.horizon), minus(exit, 1), false, (at, value) => bucket.add(at, value));
  return bucket;
}

function editDestination(db: Database, rule: Rule, edit: (destination: TimeSeries) => void, event?: string): void {
  const destination = db.findAny(rule.destination);
  if (destination instanceof TimeSeries) edit(destination);
  db.changed(rule.destination, 'module', event, 0);
}

function put(destination: TimeSeries, time: Time, value: number): void {
  if (time > (destination.newest?.[0] ?? -1)) destination.append(time, value);
  else if (time >= destination.horizon) destination.upsert(time, value);
}

/** Works a closed bucket out again, unless it has no samples. */
function rewrite(db: Database, series: TimeSeries, rule: Rule, time: Time): void {
  const bucket = collect(series, rule, time);
  const { entry, exit } = bucket.span;
  editDestination(db, rule, (destination) => {
    if (bucket.count > 0) destination.upsert(entry, bucket.result(series.first(exit, UINT64_MAX)));
  });
}

/** Whether a bucket has lost its samples to a deletion, rather than to the series' retention. */
function isEmptied(series: TimeSeries, rule: Rule, time: Time): boolean {
  const { entry, exit } = boundsAt(rule, time);
  return exit > series.horizon && !series.first(entry, minus(exit, 1));
}

/** After a sample that is newer than all others. */
export function compactAppended(db: Database, series: TimeSeries, time: Time, value: number): void {
  dropBrokenLinks(db, series);
  for (const rule of series.rules) {
    const { start, bucket } = rule;
    const bounds = boundsAt(rule, time);
    if (start === undefined) {
      bucket.span = { ...bucket.span, ...bounds };
      rule.start = bounds.entry;
    } else if (bounds.entry > start) {
      editDestination(db, rule, (destination) => put(destination, start, bucket.result([time, value])), 'ts.add:dest');
      rule.bucket = new Bucket(rule.aggregation, { ...bounds, previous: [bucket.lastTime, bucket.last] });
      rule.start = bounds.entry;
    }
    rule.bucket.add(time, value);
  }
}

/** After a sample among the others, or in place of one. */
export function compactInserted(selected: Database, series: TimeSeries, time: Time): void {
  const db = firstDatabase(selected);
  dropBrokenLinks(db, series);
  const [newest] = series.newest as Sample;
  for (const rule of series.rules) {
    if (time >= bucketStart(newest, rule)) rule.bucket = collect(series, rule, time);
    else rewrite(db, series, rule, time);
  }
}

/** Takes the destination's newest bucket back, to be filled further. */
function reopen(db: Database, series: TimeSeries, rule: Rule): void {
  editDestination(db, rule, (destination) => {
    const [time] = destination.first(0, UINT64_MAX, true) ?? [0];
    destination.delete(time, time);
    rule.bucket = collect(series, { ...rule, alignment: boundsAt(rule, time).entry }, time);
    rule.start = rule.bucket.count > 0 ? rule.bucket.span.entry : undefined;
  });
}

/** After a deletion. `newest` is the time of the newest sample before it. */
export function compactDeleted(selected: Database, series: TimeSeries, from: Time, to: Time, newest: Time): void {
  const db = firstDatabase(selected);
  dropBrokenLinks(db, series);
  for (const rule of series.rules) {
    const [first, last, open] = [from, to, newest].map((time) => boundsAt(rule, time).entry);
    if (first < open) {
      rewrite(db, series, rule, first);
      if (last !== first && last < open) rewrite(db, series, rule, last);
      // The buckets between them go in one stretch, which takes in either end that is now empty.
      const start = isEmptied(series, rule, first) ? first : boundsAt(rule, first).exit;
      const beforeLast = later(minus(last, rule.duration), 0);
      const end = last < open && isEmptied(series, rule, last) ? last : beforeLast;
      editDestination(db, rule, (destination) => destination.delete(start, end));
    }
    if (first < open && last < open) continue;
    rule.bucket = collect(series, rule, open);
    if (rule.bucket.count === 0) reopen(db, series, rule);
  }
}
