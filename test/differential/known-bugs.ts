// The calls that are not sent to a version, because it crashes on them or plainly gets them wrong. The mock does not
// copy that, and the version's page in docs/ lists it.
import { isOnMap } from '../../src/types/geo/geohash';
import { centerOf } from '../../src/types/geo/polygon';
import { has, isOneOf } from '../support/real-redis';
import type { Call, Sequence } from './sequences';

interface Bug {
  since?: string;
  fixedIn?: string;
  /** The versions of Valkey that have it. */
  alsoIn?: string;
  /** `line` is a call's words in lower case, and `earlier` is all those before it, a line each. */
  strikes(line: string, earlier: string, settings: string): boolean;
}

const HUGE = /(?<= )-?\d{16,}\b/;

const repeatsAWord = (line: string): boolean => new Set(line.split(' ')).size < line.split(' ').length;

function hasCenterOffMap(line: string): boolean {
  const [count, ...numbers] = (line.split(' bypolygon ')[1] ?? '').split(' ').map(Number);
  if (!(count >= 3 && 2 * count <= numbers.length)) return false;
  const vertices = Array.from({ length: count }, (_, i) => ({
    longitude: numbers[2 * i],
    latitude: numbers[2 * i + 1],
  }));
  const center = centerOf(vertices);
  return vertices.every(isOnMap) && (!isOnMap(center) || Math.abs(center.longitude) === 180);
}

const MAKES_NO_OTHER_TYPE = /^(h|del |unlink |exists |touch |type |object |watch |move |persist |p?ttl |p?expire|$)/;

/** Whether an earlier call may have put something other than a hash at a key. */
const mayBeNoHash = (key: string, earlier: string): boolean =>
  earlier.split('\n').some((line) => !MAKES_NO_OTHER_TYPE.test(line) && line.split(' ').includes(key));

const ALL: Bug[] = [
  // SORT takes an overflow in an earlier command of the pipeline for one of its own.
  {
    fixedIn: '8.0 valkey-8.1',
    strikes: (line, earlier) => /\bsort(_ro)? /.test(line) && /e-?999|e-324|\d{19}/.test(earlier),
  },
  // So do Debian's later builds, after fewer kinds of number.
  {
    since: '8.0',
    fixedIn: '8.8',
    strikes: (line, earlier) => /\bsort(_ro)? /.test(line) && /\d{20}|\de-?\d{4}/.test(earlier),
  },
  // The least integer has no opposite.
  { fixedIn: '7.2', strikes: (line) => /\blpos .*rank -9223372036854775808/.test(line) },
  // A sequence number that has run out gets the error of another fault.
  {
    fixedIn: '7.2',
    strikes: (line, earlier) => /\bxadd .*-\* /.test(line) && earlier.includes('-18446744073709551615'),
  },
  // A search that spans a continent, or has no size, misses members.
  {
    fixedIn: '7.0',
    strikes: (line) => /\bgeo(radius|search).* ((\d{4,}|1e10) (\S+ )?(km|mi)|(0|1e10) (\S+ )?(k?m|mi|ft))\b/.test(line),
  },
  // A deadline or a decrement overflows unnoticed.
  { fixedIn: '7.0', strikes: (line) => /\b(p?expire(at)?|p?setex|decrby|[ep]x(at)?) /.test(line) && HUGE.test(line) },
  // An offset or a count near the end of the integers crashes it.
  { fixedIn: '7.0', strikes: (line) => /\b(setrange|sort|xautoclaim) /.test(line) && HUGE.test(line) },
  // So does ZRANGESTORE when its result outgrows the compact form.
  {
    fixedIn: '7.0',
    strikes: (line, _, settings) =>
      /\bzrangestore /.test(line) && !settings.includes('zset-max-listpack-entries 10000'),
  },
  // A damaged HyperLogLog is read past its end.
  {
    fixedIn: '7.0',
    alsoIn: 'valkey-7.2 valkey-8.0',
    strikes: (line, earlier) => /\bpf[a-z]+ /.test(line) && /\bappend /.test(earlier),
  },
  // An infinite increment leaves an empty hash behind.
  { fixedIn: '7.0', strikes: (line) => /\bhincrbyfloat .*inf/.test(line) },
  // HSETEX fails an assertion when it gives a lifetime to one field of a hash table twice.
  { since: '8.6', fixedIn: '8.8', strikes: (line) => /\bhsetex (.* )?[ep]x(at)? /s.test(line) && repeatsAWord(line) },
  // A key that is named like an option is taken for that option.
  { alsoIn: 'valkey-9', strikes: (line) => /\bh[gs]etex (fields|f?[nx]x) /.test(line) },
  // Twice this number of fields overflows to 2.
  { alsoIn: 'valkey-9', strikes: (line) => /\bhsetex .* fields -9223372036854775807 /s.test(line) },
  // What such a polygon finds depends on the search before it, or on the processor.
  { alsoIn: 'valkey-9', strikes: hasCenterOffMap },
  // On another type, HPERSIST begins an array and puts only the error in it, so a client waits for the rest.
  {
    alsoIn: 'valkey-9.0',
    strikes(line, earlier) {
      const key = /\bhpersist (\S*)/.exec(line)?.[1];
      return key !== undefined && mayBeNoHash(key, earlier);
    },
  },
];

const BUGS = ALL.filter(({ since, fixedIn, alsoIn }) => (has(since) && !has(fixedIn)) || isOneOf(alsoIn));

/** A call that is left out becomes a PING, so that a transaction keeps its length. */
export function withoutKnownBugs(sequence: Sequence): Sequence {
  if (BUGS.length === 0) return sequence;
  const settings = sequence.settings.join(' ');
  let earlier = '';
  const calls = sequence.calls.map((call): Call => {
    const line = call.args.join(' ').toLowerCase();
    if (BUGS.some(({ strikes }) => strikes(line, earlier, settings))) return { args: ['PING'], loosers: [] };
    earlier += `\n${line}`;
    return call;
  });
  return { ...sequence, calls };
}
