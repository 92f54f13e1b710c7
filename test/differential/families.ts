import { fields, keep, random, unordered, unorderedPairs, type Looser } from '../../compat-suite/harness/looser';
import { isScalar } from '../../compat-suite/harness/value';
import { has } from '../support/real-redis';
import { deadline, remaining } from './lifetimes';
import { NEWER_FORMS } from './newer-forms';
import { VALKEY_FORMS } from './valkey-forms';

export interface Form {
  /** It is sent only to this version or a later one. */
  since?: string;
  syntax: string;
  /** How often it is drawn. Commands that add data come more often, so that the others have some to work on. */
  weight?: number;
  loosers?: Looser[];
  /** Needed only once a hash table may hold the data, whose order is random in Redis. */
  tableLoosers?: Looser[];
  /** True if it can run only where every order is compared; false if only where orders are not. */
  ordersAreExact?: boolean;
  /** A mutation could make its result random or huge. */
  isFixed?: boolean;
  /** It could block, so it runs inside MULTI or on a connection of its own. */
  blocks?: boolean;
}

export const forms = (text: string, traits: Omit<Form, 'syntax'> = {}): Form[] =>
  text.split(/\s*[\n;]\s*/).map((syntax) => ({ syntax, ...traits }));

const withoutIdleTimes: Looser = (value) => {
  if (isScalar(value)) return value;
  const items = value.items.map((entry) =>
    isScalar(entry) ? entry : { ...entry, items: entry.items.toSpliced(2, 1) },
  );
  return { ...value, items };
};

/** The key for stored distances, whose last digit depends on the maths library. */
export const DISTANCES = 'distances';

export const ADDS = { weight: 5 };
const BLOCKS = { blocks: true };
/** Before Redis 7.2, even a small set is a hash table. */
const SET_ORDER = has('7.2') ? { tableLoosers: [unordered()] } : { loosers: [unordered()] };
/** In Valkey 9, even a small hash is a hash table once a field has had an expiry. */
const HASH_ORDER = has('valkey-9.0') ? 'loosers' : 'tableLoosers';
const LIFETIME = 'EX <seconds> | PX <ms>';
const DEADLINE = 'EXAT <unix> | PXAT <unixms>';
const EXPIRY = `${LIFETIME} | ${DEADLINE}`;
const FIELDS = 'FIELDS #(<member>)';
const END = '(LEFT | RIGHT)';
const LIMIT = '[LIMIT <index> <index>]';
const WEIGHED = '(1 <zset> [WEIGHTS <float>] | 2 <zset> (<zset> | <set>) [WEIGHTS <float> <float>] | #(<zset>))';
const AGGREGATE = '[AGGREGATE (SUM | MIN | MAX)]';
const SORTING = `${LIMIT} [GET (# | w_* | h*->a)...] [ASC | DESC]`;
const TRIM = '(MAXLEN [= | ~] <count> | MINID [= | ~] <id>) [LIMIT <count>]';
const NEAREST = '[ASC | DESC] [COUNT <count> [ANY]]';
const WITH = '[WITHCOORD] [WITHDIST] [WITHHASH]';
const CENTRE = '(FROMMEMBER <member> | FROMLONLAT <lon> <lat>)';
const AREA = '(BYRADIUS <distance> <unit> | BYBOX <distance> <distance> <unit>)';
const AROUND = '(GEORADIUS <geo> <lon> <lat> | GEORADIUSBYMEMBER <geo> <member>) <distance> <unit>';

/** Commands that work on a key of any type. Every sequence has some. */
export const GENERIC: Form[] = [
  ...forms(`(DEL | UNLINK | EXISTS | TOUCH) <key>...; TYPE <key>; OBJECT ENCODING <key>; DBSIZE; PERSIST <key>
    (RENAME | RENAMENX) <key> <key>; COPY <key> <key> {[DB <db>] [REPLACE]}; MOVE <key> <db>
    (SELECT <db> | SWAPDB <db> <db> | ECHO <text> | PING [<text>] | PUBLISH <member> <text>)
    (EXPIRE <key> <seconds> | PEXPIRE <key> <ms>) [NX | XX]
    (EXPIREAT <key> <unix> | PEXPIREAT <key> <unixms>) [NX | XX | GT | LT] [XX | GT]`),
  ...forms('(TTL | PTTL) <key>', { loosers: [remaining] }),
  ...forms('(EXPIRETIME | PEXPIRETIME) <key>', { loosers: [deadline] }),
  ...forms('KEYS <glob>; SCAN 0 {[MATCH <glob>] (COUNT 1000) [TYPE (STRING | ZSET | LIST)]}', {
    loosers: [unordered()],
    isFixed: true,
  }),
];

export const FAMILIES: Record<string, Form[]> = {
  strings: [
    ...forms(`SET <string> <text> {[NX | XX] [GET] [${EXPIRY} | KEEPTTL]}`, ADDS),
    ...forms(`(GET | GETDEL | STRLEN | INCR | DECR) <string>; (SETNX | GETSET | APPEND) <string> <text>; MGET <key>...
      (MSET | MSETNX) (<string> <text>)...; (SETEX <string> <seconds> | PSETEX <string> <ms>) <text>
      GETEX <string> [${EXPIRY} | PERSIST]; (INCRBY | DECRBY) <string> <int>
      INCRBYFLOAT <string> <float>; SETRANGE <string> <offset> <text>
      (GETRANGE | SUBSTR) <string> <index> <index>
      LCS <string> <string> {[LEN] [IDX] [MINMATCHLEN <count>] [WITHMATCHLEN]}`),
  ],
  bitmaps: forms(`SET <string> <text>; SETBIT <string> <offset> <bit>; GETBIT <string> <offset>; GET <string>
    BITCOUNT <string> [<index> <index> [BYTE | BIT]]; BITPOS <string> <bit> [<index> [<index> [BYTE | BIT]]]
    BITOP (AND | OR | XOR | NOT) <string> <string>...; BITFIELD_RO <string> (GET <width> <position>)...
    BITFIELD <string> [GET <width> <position> | (SET | INCRBY) <width> <position> <int> | OVERFLOW (WRAP | SAT | FAIL)]...`),
  hyperloglog: [
    ...forms('PFADD <hll> [<text>...]; PFADD <hll> (<fresh>...)...', ADDS),
    ...forms('(PFCOUNT | PFMERGE) <hll>...; (GET | STRLEN) <hll>; APPEND <hll> <text>'),
  ],
  hashes: [
    ...forms('(HSET | HMSET) <hash> ((<member> <text>)... | (<fresh> <fresh>)...)', ADDS),
    ...forms(`HSETNX <hash> <member> <text>; (HGET | HEXISTS | HSTRLEN) <hash> <member>; HLEN <hash>
      (HMGET | HDEL) <hash> <member>...; HINCRBY <hash> <member> <int>
      HINCRBYFLOAT <hash> <member> <float>; (HPERSIST | HGETDEL) <hash> ${FIELDS}
      (HEXPIREAT <hash> <unix> | HPEXPIREAT <hash> <unixms>) [NX | XX | GT | LT] ${FIELDS}
      HGETEX <hash> [${DEADLINE} | PERSIST] ${FIELDS}
      HSETEX <hash> {[FNX | FXX] [${DEADLINE} | KEEPTTL]} FIELDS #(<member> <text>)`),
    // A small hash lists its fields by deadline, and whether two lifetimes end together depends on timing.
    ...forms(
      `(HEXPIRE <hash> <seconds> | HPEXPIRE <hash> <ms>) [NX | XX] ${FIELDS}
      HGETEX <hash> (${LIFETIME}) ${FIELDS}; HSETEX <hash> (${LIFETIME}) FIELDS #(<member> <text>)`,
      { ordersAreExact: false },
    ),
    ...forms(`(HTTL | HPTTL) <hash> ${FIELDS}`, { loosers: [remaining] }),
    ...forms(`(HEXPIRETIME | HPEXPIRETIME) <hash> ${FIELDS}`, { loosers: [deadline] }),
    ...forms('(HKEYS | HVALS) <hash>', { [HASH_ORDER]: [unordered()] }),
    ...forms('HGETALL <hash>', { [HASH_ORDER]: [unorderedPairs()] }),
    ...forms('HSCAN <hash> 0 {[MATCH <glob>] (COUNT 1000) [NOVALUES]}', { [HASH_ORDER]: [unordered()], isFixed: true }),
    ...forms('HRANDFIELD <hash> [(0 | 2 | -3 | 99 | x) [WITHVALUES]]', { loosers: [random()], isFixed: true }),
  ],
  lists: [
    ...forms('(LPUSH | RPUSH) <list> (<member>... | <member>... | (<fresh>...)...)', ADDS),
    ...forms(`(LPUSHX | RPUSHX) <list> <member>...; (LPOP | RPOP) <list> [<count>]; LLEN <list>; LINDEX <list> <index>
      (LSET | LREM) <list> <index> <member>; (LRANGE | LTRIM) <list> <index> <index>; RPOPLPUSH <list> <list>
      LINSERT <list> (BEFORE | AFTER) <member> <member>; LMOVE <list> <list> ${END} ${END}; OBJECT ENCODING <list>
      LPOS <list> <member> {[RANK <index>] [COUNT <count>] [MAXLEN <count>]}; LMPOP #(<list>) ${END} [COUNT <count>]`),
    ...forms(
      `(BLPOP | BRPOP) <list>... <timeout>; BRPOPLPUSH <list> <list> <timeout>
      BLMOVE <list> <list> ${END} ${END} <timeout>; BLMPOP <timeout> #(<list>) ${END} [COUNT <count>]`,
      BLOCKS,
    ),
  ],
  sets: [
    ...forms('SADD <set> (<member>... | <member>... | (<fresh>...)...)', ADDS),
    ...forms(`(SREM | SMISMEMBER) <set> <member>...; SCARD <set>; SISMEMBER <set> <member>; SMOVE <set> <set> <member>
      (SINTERSTORE | SUNIONSTORE | SDIFFSTORE) <set> <set>...; SINTERCARD #(<set>) [LIMIT <count>]`),
    ...forms('SMEMBERS <set>; SINTER <set>...', SET_ORDER),
    ...forms('(SUNION | SDIFF) <set>...', { loosers: [unordered()] }),
    ...forms('SSCAN <set> 0 {[MATCH <glob>] (COUNT 1000)}', { ...SET_ORDER, isFixed: true }),
    ...forms('SPOP <set> (0 | 99 | -1 | x)', { loosers: [unordered()], isFixed: true }),
    ...forms('SRANDMEMBER <set> [0 | 2 | -3 | 99 | x]', { loosers: [random()], isFixed: true }),
  ],
  'sorted sets': [
    ...forms('ZADD <zset> ((<float> <member>)... | (<float> (<member> | <fresh>))...)', ADDS),
    ...forms(`ZADD <zset> {[NX | XX] [GT | LT] [CH] [INCR]} (<float> <member>)...; ZINCRBY <zset> <float> <member>
      (ZREM | ZMSCORE) <zset> <member>...; ZCARD <zset>; ZSCORE <zset> <member>; SADD <set> <member>...
      (ZRANK | ZREVRANK) <zset> <member> [WITHSCORE]; (ZCOUNT | ZREMRANGEBYSCORE) <zset> <bound> <bound>
      (ZRANGE | ZREVRANGE) <zset> <index> <index> [WITHSCORES]; ZREMRANGEBYRANK <zset> <index> <index>
      ZRANGE <zset> <bound> <bound> {BYSCORE [REV] ${LIMIT} [WITHSCORES]}; (ZPOPMIN | ZPOPMAX) <zset> [<count>]
      (ZRANGEBYSCORE | ZREVRANGEBYSCORE) <zset> <bound> <bound> {[WITHSCORES] ${LIMIT}}
      ZRANGESTORE <zset> <zset> (<index> <index> [REV] | <bound> <bound> {BYSCORE [REV] ${LIMIT}})
      ZMPOP #(<zset>) (MIN | MAX) [COUNT <count>]; ZINTERCARD #(<zset> | <set>) [LIMIT <count>]
      (ZUNION | ZINTER) ${WEIGHED} {${AGGREGATE} [WITHSCORES]}; (ZUNIONSTORE | ZINTERSTORE) <zset> ${WEIGHED} ${AGGREGATE}
      ZDIFF #(<zset> | <set>) [WITHSCORES]; ZDIFFSTORE <zset> #(<zset> | <set>)`),
    ...forms('ZSCAN <zset> 0 {[MATCH <glob>] (COUNT 1000)}', { tableLoosers: [unorderedPairs()], isFixed: true }),
    ...forms('ZRANDMEMBER <zset> [(0 | 2 | -3 | 99 | x) [WITHSCORES]]', { loosers: [random()], isFixed: true }),
    ...forms(
      '(BZPOPMIN | BZPOPMAX) <zset>... <timeout>; BZMPOP <timeout> #(<zset>) (MIN | MAX) [COUNT <count>]',
      BLOCKS,
    ),
  ],
  // Ranges by name are defined only where all scores are equal.
  'lexical ranges': [
    ...forms('ZADD <lexset> (0 <member>)...', { ...ADDS, isFixed: true }),
    ...forms(`(ZLEXCOUNT | ZREMRANGEBYLEX) <lexset> <lex> <lex>; ZRANGE <lexset> <lex> <lex> {BYLEX [REV] ${LIMIT}}
      (ZRANGEBYLEX | ZREVRANGEBYLEX) <lexset> <lex> <lex> ${LIMIT}
      ZRANGESTORE <zset> <lexset> <lex> <lex> {BYLEX [REV] ${LIMIT}}`),
  ],
  sort: [
    ...forms(`RPUSH <list> <member>...; SADD <set> <member>...; ZADD <zset> (<float> <member>)...
      SET <string> <float>; HSET <hash> a <float>`),
    ...forms(`(SORT | SORT_RO) (<list> | <set> | <zset>) {[BY (w_* | h*->a)] ${SORTING} [STORE <list>]}`, {
      ...ADDS,
      isFixed: true,
    }),
    ...forms(`SORT (<list> | <set> | <zset>) {ALPHA ${SORTING} (STORE <list>)}`, { isFixed: true }),
    ...forms(`SORT (l1 | l2) {ALPHA ${SORTING}}`, { ordersAreExact: true }),
    // Names that are alike up to a zero byte tie, and then come in a hash table's order.
    ...forms(`SORT (<set> | <zset>) {ALPHA ${LIMIT} [ASC | DESC]}`, { loosers: [keep(/^[^\0]*/)], isFixed: true }),
    ...forms(`SORT (<list> | <set> | <zset>) {[BY nosort] ${SORTING} [STORE <list>]}`, {
      ordersAreExact: true,
      since: '7.2',
    }),
    ...forms(`SORT (<list> | <set> | <zset>) {(BY nosort) ${SORTING} (STORE <list>)}`, { isFixed: true }),
  ],
  geo: [
    ...forms('GEOADD <geo> {[NX | XX] [CH]} (<lon> <lat> <member>)...', ADDS),
    ...forms(`(GEOPOS | GEOHASH) <geo> <member>...; GEODIST <geo> <member> <member> [<unit>]
      ${AROUND} {${NEAREST} (${WITH} | STORE <zset>)}
      (GEORADIUS_RO <geo> <lon> <lat> | GEORADIUSBYMEMBER_RO <geo> <member>) <distance> <unit> {${NEAREST} ${WITH}}
      GEOSEARCH <geo> {${CENTRE} ${AREA} ${NEAREST} ${WITH}}
      GEOSEARCHSTORE <zset> <geo> {${CENTRE} ${AREA} ${NEAREST}}`),
    ...forms(`${AROUND} STOREDIST ${DISTANCES}; GEOSEARCHSTORE ${DISTANCES} <geo> {${CENTRE} ${AREA} STOREDIST}`, {
      isFixed: true,
    }),
  ],
  streams: [
    ...forms('XADD <stream> <newid> (<member> <text>)...', { weight: 10 }),
    ...forms(
      `XGROUP CREATE <stream> <group> (0 | $ | <id>) [MKSTREAM]
      XREADGROUP GROUP <group> <consumer> {[COUNT <count>] [NOACK]} STREAMS (<stream> (> | > | <id>) | x1 x2 > >)`,
      ADDS,
    ),
    ...forms(`XADD <stream> {[NOMKSTREAM] (${TRIM})} <newid> <member> <text>; XTRIM <stream> ${TRIM}; XLEN <stream>
      (XRANGE | XREVRANGE) <stream> <idbound> <idbound> [COUNT <count>]; XDEL <stream> <id>...
      XREAD [COUNT <count>] STREAMS (<stream> (<id> | $ | + | >) | <stream> <stream> <id> <id>)
      XSETID <stream> <id> [MAXDELETEDID <id>]; XACK <stream> <group> <id>...
      XGROUP SETID <stream> <group> (<id> | $ | 0); XINFO GROUPS <stream>
      XGROUP (DESTROY <stream> <group> | (CREATECONSUMER | DELCONSUMER) <stream> <group> <consumer>)
      XCLAIM <stream> <group> <consumer> <idle> <id>... {[RETRYCOUNT <count>] [FORCE] [JUSTID] [LASTID <id>]}
      XAUTOCLAIM <stream> <group> <consumer> <idle> (0 | <idbound>) {[COUNT <count>] [JUSTID]}
      XPENDING <stream> <group>`),
    // These counters stay small: what Redis does when they overflow is undefined.
    ...forms(
      `XGROUP (CREATE | SETID) <stream> <group> (0 | $ | <id>) {[MKSTREAM] (ENTRIESREAD <small>)}
      XSETID <stream> <id> {(ENTRIESADDED <small>) [MAXDELETEDID <id>]}`,
      { isFixed: true },
    ),
    ...forms('XPENDING <stream> <group> [IDLE <idle>] (- + | <idbound> <idbound>) <count> [<consumer>]', {
      loosers: [withoutIdleTimes],
    }),
    ...forms('XINFO STREAM <stream> [FULL [COUNT <count>]]; XINFO CONSUMERS <stream> <group>', {
      loosers: [deadline, fields('idle', 'inactive')],
    }),
    ...forms('(XREAD | XREADGROUP GROUP <group> <consumer>) BLOCK <timeout> STREAMS <stream> (> | $ | <id>)', BLOCKS),
  ],
};

for (const [name, list] of [NEWER_FORMS, VALKEY_FORMS].flatMap(Object.entries)) FAMILIES[name].push(...list);

// Lexical ranges stay out of the mixture, where other commands would give their keys unequal scores.
FAMILIES.mixed = Object.entries(FAMILIES).flatMap(([name, list]) => (name === 'lexical ranges' ? [] : list));
