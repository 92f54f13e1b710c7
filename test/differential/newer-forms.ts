// What Redis 8.2 to 8.8 add to the families of older types.
import type { Looser } from '../../compat-suite/harness/looser';
import { isScalar } from '../../compat-suite/harness/value';
import type { Form } from './families';

const since = (version: string, text: string, traits: Partial<Form> = {}): Form[] =>
  text.split(/\s*\n\s*/).map((syntax) => ({ syntax, since: version, ...traits }));

/** An entry that CLAIM gives has its idle time in third place. */
const withoutClaimedIdleTimes: Looser = (value) => {
  if (isScalar(value)) return value;
  const isEntry = value.items.length === 4 && isScalar(value.items[2]) && value.items[2].type === ':';
  return { ...value, items: isEntry ? value.items.toSpliced(2, 1) : value.items.map(withoutClaimedIdleTimes) };
};

const EXPIRY = 'EX <seconds> | PX <ms> | EXAT <unix> | PXAT <unixms>';
/** The digests are those of `1` and of nothing that is stored. */
const COMPARISON = '(IFEQ | IFNE) <text> | (IFDEQ | IFDNE) (65cd25028f98f158 | 65CD25028F98F158 | 0000000000000000)';
const REFERENCES = '(KEEPREF | DELREF | ACKED | ACKED)';
const TRIM = '(MAXLEN [= | ~] <count> | MINID [= | ~] <id>) [LIMIT <count>]';
const BOUNDED = (kind: string) => `[LBOUND <${kind}>] [UBOUND <${kind}>] [SATURATE] [${EXPIRY} | PERSIST] [ENX]`;

export const NEWER_FORMS: Record<string, Form[]> = {
  strings: [
    ...since('8.4', `SET <string> <text> {(${COMPARISON}) [GET] [${EXPIRY} | KEEPTTL]}`, { isFixed: true, weight: 2 }),
    ...since(
      '8.4',
      `DELEX <string> [${COMPARISON}]
      DIGEST <string>
      MSETEX #(<string> <text>) {[NX | XX] [${EXPIRY} | KEEPTTL]}`,
    ),
    ...since('8.8', `INCREX <string> ({[BYINT <int>] ${BOUNDED('int')}} | {(BYFLOAT <float>) ${BOUNDED('float')}})`, {
      weight: 4,
    }),
  ],
  bitmaps: since('8.2', 'BITOP (DIFF | DIFF1 | ANDOR | ONE) <string> <string>...', { weight: 2 }),
  'sorted sets': since(
    '8.8',
    `(ZUNION | ZINTER) 2 <zset> (<zset> | <set>) {[WEIGHTS <float> <float>] (AGGREGATE COUNT) [WITHSCORES]}
    (ZUNIONSTORE | ZINTERSTORE) <zset> #(<zset>) AGGREGATE COUNT`,
  ),
  streams: [
    ...since(
      '8.2',
      `XDELEX <stream> {[${REFERENCES}] (IDS #(<id>))}
      XACKDEL <stream> <group> {[${REFERENCES}] (IDS #(<id>))}
      XTRIM <stream> {(${TRIM}) ${REFERENCES}}
      XADD <stream> {(${TRIM}) ${REFERENCES}} <newid> <member> <text>`,
      { weight: 2 },
    ),
    ...since(
      '8.4',
      'XREADGROUP GROUP <group> <consumer> {(CLAIM <idle>) [COUNT <count>] [NOACK]} STREAMS <stream> (> | > | 0)',
      {
        loosers: [withoutClaimedIdleTimes],
        weight: 3,
      },
    ),
    ...since('8.6', 'XCFGSET <stream> {[IDMP-DURATION (1000 | 86400 | 86401)] [IDMP-MAXSIZE <count>]}'),
    ...since('8.8', 'XNACK <stream> <group> (SILENT | FAIL | FATAL) {(IDS #(<id>)) [RETRYCOUNT <count>] [FORCE]}', {
      weight: 3,
    }),
  ],
};
