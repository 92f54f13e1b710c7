// Each kind of fault in cases.redis, looked for in every command where it could occur.
import { commands } from '../../harness';

const lines = (text: string) => text.split(/\s*[\n;]\s*/).filter(Boolean);
const script = (parts: (string | string[])[]) => parts.flat().join('\n');
const onKey = (command: string, key: string) => command.replace(/\bK\b/g, key);

/** For each type: how to make `K`, and a call of every command that needs `K` to be of that type. */
const TYPES = {
  string: {
    make: 'SET K 1',
    uses: `GET K; GETEX K; GETDEL K; GETSET K v; SET K v GET; STRLEN K; APPEND K v; GETRANGE K 0 1; SUBSTR K 0 1
      SETRANGE K 0 v; SETRANGE K 0 ""; INCR K; DECR K; INCRBY K 1; DECRBY K 1; INCRBYFLOAT K 1; LCS K absent
      LCS absent K; SETBIT K 0 1; GETBIT K 0; BITCOUNT K; BITPOS K 1; BITOP OR out absent K; BITFIELD K GET u8 0
      BITFIELD K SET u8 0 1; BITFIELD_RO K GET u8 0; PFADD K a; PFCOUNT K; PFCOUNT absent K; PFMERGE K; PFMERGE out K`,
  },
  hash: {
    make: 'HSET K a 1',
    uses: `HSET K a 1; HMSET K a 1; HSETNX K a 1; HGET K a; HMGET K a; HGETALL K; HKEYS K; HVALS K; HLEN K; HDEL K a
      HEXISTS K a; HSTRLEN K a; HINCRBY K a 1; HINCRBYFLOAT K a 1; HRANDFIELD K; HRANDFIELD K 0; HSCAN K 0
      HEXPIRE K 9 FIELDS 1 a; HPEXPIRE K 9 FIELDS 1 a; HEXPIREAT K 9 FIELDS 1 a; HPEXPIREAT K 9 FIELDS 1 a
      HTTL K FIELDS 1 a; HPTTL K FIELDS 1 a; HEXPIRETIME K FIELDS 1 a; HPEXPIRETIME K FIELDS 1 a
      HPERSIST K FIELDS 1 a @except(valkey-9.0)
      HGETDEL K FIELDS 1 a; HGETEX K FIELDS 1 a; HSETEX K FIELDS 1 a 1`,
  },
  list: {
    make: 'RPUSH K a',
    uses: `LPUSH K a; RPUSH K a; LPUSHX K a; RPUSHX K a; LPOP K; RPOP K 0; LLEN K; LINDEX K 0; LSET K 0 a; LRANGE K 0 -1
      LTRIM K 0 1; LREM K 0 a; LINSERT K BEFORE a b; LPOS K a; RPOPLPUSH K out; RPOPLPUSH list K; LMOVE K out LEFT LEFT
      LMOVE list K LEFT LEFT; LMPOP 2 absent K LEFT; BLPOP absent K 0; BRPOP K 0; BRPOPLPUSH K out 0
      BLMOVE list K LEFT LEFT 0; BLMPOP 0 1 K LEFT`,
  },
  set: {
    make: 'SADD K a',
    uses: `SADD K a; SREM K a; SCARD K; SMEMBERS K; SISMEMBER K a; SMISMEMBER K a; SPOP K; SPOP K 0; SRANDMEMBER K
      SMOVE K out a; SMOVE set K a; SINTER absent K; SUNION absent K; SDIFF absent K; SINTERCARD 2 absent K
      SINTERSTORE out K; SUNIONSTORE out K; SDIFFSTORE out K; SSCAN K 0`,
  },
  zset: {
    make: 'ZADD K 1 a',
    uses: `ZADD K 1 a; ZINCRBY K 1 a; ZREM K a; ZCARD K; ZSCORE K a; ZMSCORE K a; ZRANK K a; ZREVRANK K a; ZCOUNT K 0 1
      ZLEXCOUNT K - +; ZRANGE K 0 -1; ZREVRANGE K 0 -1; ZRANGEBYSCORE K 0 1; ZREVRANGEBYSCORE K 1 0; ZRANGEBYLEX K - +
      ZREVRANGEBYLEX K + -; ZRANGESTORE out K 0 -1; ZREMRANGEBYRANK K 0 1; ZREMRANGEBYSCORE K 0 1; ZREMRANGEBYLEX K - +
      ZPOPMIN K; ZPOPMAX K 0; ZMPOP 1 K MIN; BZPOPMIN K 0; BZPOPMAX K 0; BZMPOP 0 1 K MAX; ZRANDMEMBER K; ZSCAN K 0
      ZUNION 1 K; ZINTER 2 absent K; ZDIFF 2 absent K; ZINTERCARD 1 K; ZUNIONSTORE out 1 K; ZINTERSTORE out 1 K
      ZDIFFSTORE out 1 K; GEOADD K 1 1 a; GEOPOS K a; GEOHASH K a; GEODIST K a b; GEORADIUS K 1 1 1 km
      GEORADIUS_RO K 1 1 1 km; GEORADIUSBYMEMBER K a 1 km; GEORADIUSBYMEMBER_RO K a 1 km
      GEOSEARCH K FROMLONLAT 1 1 BYRADIUS 1 km; GEOSEARCHSTORE out K FROMLONLAT 1 1 BYBOX 1 1 km; SORT K; SORT_RO K`,
  },
  stream: {
    make: 'XADD K 1-1 a 1',
    uses: `XADD K 2-1 a 1; XLEN K; XRANGE K - +; XREVRANGE K + -; XDEL K 1-1; XTRIM K MAXLEN 0; XREAD STREAMS K 0
      XSETID K 5-5; XGROUP CREATE K g 0; XGROUP SETID K g 0; XGROUP DESTROY K g; XGROUP CREATECONSUMER K g c
      XGROUP DELCONSUMER K g c; XREADGROUP GROUP g c STREAMS K >; XACK K g 1-1; XPENDING K g; XCLAIM K g c 0 1-1
      XAUTOCLAIM K g c 0 0; XINFO STREAM K; XINFO GROUPS K; XINFO CONSUMERS K g`,
  },
};

const ONE_OF_EACH = Object.entries(TYPES).map(([type, { make }]) => onKey(make, type));

/** Calls that take the only element of `K`. */
const EMPTYING = {
  hash: `HDEL K a; HGETDEL K FIELDS 1 a; HEXPIRE K 0 FIELDS 1 a; HPEXPIRE K 0 FIELDS 1 a; HEXPIREAT K 1 FIELDS 1 a
    HPEXPIREAT K 1 FIELDS 1 a; HGETEX K EXAT 1 FIELDS 1 a; HSETEX K EXAT 1 FIELDS 1 a 2`,
  list: `LPOP K; RPOP K 5; LREM K 0 a; LTRIM K 1 0; RPOPLPUSH K out; LMOVE K out LEFT LEFT; LMPOP 1 K LEFT; BLPOP K 0
    BRPOP K 0; BRPOPLPUSH K out 0; BLMOVE K out LEFT LEFT 0; BLMPOP 0 1 K RIGHT COUNT 5`,
  set: 'SREM K a; SPOP K; SPOP K 5; SMOVE K out a',
  zset: `ZREM K a; ZPOPMIN K; ZPOPMAX K 5; ZMPOP 1 K MIN; BZPOPMIN K 0; BZPOPMAX K 0; BZMPOP 0 1 K MAX
    ZREMRANGEBYRANK K 0 -1; ZREMRANGEBYSCORE K -inf +inf; ZREMRANGEBYLEX K - +`,
  stream: 'XDEL K 1-1; XTRIM K MAXLEN 0; XADD K MAXLEN 0 2-1 a 1',
};

/** Calls that store what they make from `FROM` in `K`. */
const STORING = {
  string: 'BITOP OR K FROM; COPY FROM K REPLACE',
  list: 'SORT FROM ALPHA STORE K',
  set: 'SINTERSTORE K FROM; SUNIONSTORE K FROM; SDIFFSTORE K FROM',
  zset: `ZINTERSTORE K 1 FROM; ZUNIONSTORE K 1 FROM; ZDIFFSTORE K 1 FROM; ZRANGESTORE K FROM 0 -1
    GEOSEARCHSTORE K FROM FROMLONLAT -180 -85 BYRADIUS 99 km; GEORADIUS FROM -180 -85 99 km STORE K
    GEORADIUSBYMEMBER FROM a 1 km STOREDIST K`,
};

/** Calls that write to a `K` that exists, and some that only seem to. */
const WRITING = {
  string: `SET K 2; SET K 2 KEEPTTL; SET K 2 XX; SET K 2 NX; SET K 2 GET; SETNX K 2; GETSET K 2; MSET K 2; MSETNX K 2
    APPEND K 0; SETRANGE K 0 2; INCR K; DECR K; INCRBY K 0; DECRBY K 2; INCRBYFLOAT K 0.5; SETBIT K 7 0; SETBIT K 7 1
    BITFIELD K INCRBY u8 0 1; GETEX K; GETEX K PERSIST; GETDEL K; PERSIST K; RENAME K K; RENAME string K; TOUCH K
    EXPIREAT K 4300000000 NX; EXPIREAT K 4300000000 GT; UNLINK K; MOVE K 1`,
  hash: `HSET K a 1; HMSET K b 2; HSETNX K a 2; HINCRBY K a 1; HINCRBYFLOAT K a 1; HDEL K b; HSETEX K FIELDS 1 a 2
    HEXPIREAT K 4300000000 FIELDS 1 a; HPERSIST K FIELDS 1 a`,
  list: `LPUSH K b; RPUSHX K b; LSET K 0 a; LINSERT K AFTER a b; LINSERT K AFTER z b; LTRIM K 0 -1; LREM K 0 z; LPOP K 0
    RPOPLPUSH K K; LMOVE K K LEFT RIGHT`,
  set: 'SADD K a; SADD K b; SREM K z; SMOVE K K a; SMOVE set K a; SPOP K 0',
  zset: 'ZADD K 1 a; ZADD K 2 a; ZADD K XX 1 b; ZINCRBY K 0 a; ZREM K z; ZREMRANGEBYSCORE K 5 6; GEOADD K 1 1 b',
  stream: 'XADD K 2-1 a 1; XDEL K 1-1; XDEL K 9-9; XTRIM K MAXLEN 5; XSETID K 5-5; XGROUP CREATE K g 0',
};

type Type = keyof typeof TYPES;

/** Gives each call a key of its own, made as its type. */
function eachCall(calls: Partial<Record<Type, string>>, steps: (call: string, type: Type) => string[]) {
  return (Object.entries(calls) as [Type, string][]).flatMap(([type, text]) =>
    lines(text).flatMap((call, i) => [TYPES[type].make, ...steps(call, type)].map((line) => onKey(line, type + i))),
  );
}

const STORING_SOMETHING = Object.fromEntries(
  Object.entries(STORING).map(([type, text]) => [type, text.replace(/\bFROM\b/g, type)]),
);

const BAD_INTEGERS = ['""', '1.0', '+1', '01', '" 1"', '9223372036854775808'];
const TAKING_INTEGERS = lines(`INCRBY string N; DECRBY string N; HINCRBY hash a N; EXPIRE string N; SETEX k N v
  SET k v PX N; GETRANGE string N 1; SETRANGE string N v; SETBIT string N 1; LRANGE list 0 N; LINDEX list N; LPOP list N
  LREM list N a; SRANDMEMBER set N; ZRANGE zset N 1; ZPOPMIN zset N; XTRIM stream MAXLEN N; SCAN 0 COUNT N`);

const FLOATS = ['0.1', '-0', '1e21', '1e-7', '3.0e3', '1900000000000', '9007199254740993', 'inf', 'nan', '1e9999'];
const BINARY = ['"\\xc8"', '"\\xc9"', '"\\x00"', '"\\r\\n"', '""', 'é', '__proto__'];
const NAMES = 'a/b/c a.c abc axc a*c a-c a]c {a,b} "a\\nc" Abc "a\\xffc"'.split(' ');
const GLOBS = ['a?c', 'a.c', 'a[^b.]c', 'a[c-a]c', 'a[\\]]c', 'a[b', 'a\\*c', '{a,b}', '*/*', '[A]*', '""'];

export default [
  ...Object.entries(TYPES).map(([type, { uses }]) => {
    const other = type === 'hash' ? 'string' : 'hash';
    const calls = lines(uses).map((call) => onKey(call, other));
    return commands(`bad input accepted: ${type} commands refuse a ${other}`, script([ONE_OF_EACH, calls, 'DBSIZE']));
  }),

  commands(
    'bad input accepted: integers are spelt one way',
    script([
      ONE_OF_EACH,
      TAKING_INTEGERS.flatMap((call) => BAD_INTEGERS.map((integer) => call.replace(/\bN\b/, integer))),
      'DBSIZE',
    ]),
  ),

  commands(
    'bad input accepted: a fault late in a call undoes its start',
    script([
      lines(`MSET a 1 b; MSETNX a 1 b; HSET k a 1 b; HMSET k a 1 b; HSETEX k FIELDS 2 a 1 b; ZADD k 1 a x b
        ZADD k 1 a nan b; GEOADD k 1 1 a 1 x b; XADD k 1-1 a 1 b; XADD k 0-0 a 1; SET k v EX 0; SET k v EX 1 PX 1
        BITFIELD k SET u8 0 1 SET u64 0 1; SETRANGE k 536870912 v; HINCRBYFLOAT k a inf @except(redis-6.2)
        INCRBYFLOAT k inf; XGROUP CREATE k g bad MKSTREAM; KEYS *`),
    ]),
  ),

  commands('emptied key left behind: by a removal', script(eachCall(EMPTYING, (call) => [call, 'TYPE K']))),

  commands(
    'emptied key left behind: by storing an empty result',
    script(eachCall(STORING, (call) => [call.replace(/\bFROM\b/, 'absent'), 'TYPE K'])),
  ),

  commands(
    'emptied key left behind: by a write that adds nothing',
    script([
      lines(`ZADD k XX 1 a; ZADD k XX INCR 1 a; GEOADD k XX 1 1 a; LPUSHX k a; LINSERT k AFTER a b; SETRANGE k 5 ""
        SET k v XX; SMOVE absent k a; LMOVE absent k LEFT LEFT; HSETEX k FXX FIELDS 1 a 1; XADD k NOMKSTREAM * a 1
        BITFIELD k GET u8 0; SET k v EXAT 1; KEYS *`),
    ]),
  ),

  ...Object.entries({ writing: WRITING, storing: STORING_SOMETHING }).flatMap(([name, calls]) => [
    commands(
      `expiry wrongly kept or lost: by ${name}`,
      script([ONE_OF_EACH, eachCall(calls, (call) => ['EXPIREAT K 4200000000', call, 'EXPIRETIME K'])]),
    ),
    commands(
      `transaction state: a watch notices ${name}`,
      script([ONE_OF_EACH, eachCall(calls, (call) => ['WATCH K', `b> ${call}`, 'MULTI', 'EXEC'])]),
    ),
  ]),

  commands(
    'expiry wrongly kept or lost: by moving a key',
    script(
      lines(`SET a 1 EXAT 4200000000; COPY a b; EXPIRETIME b; RENAMENX b c; EXPIRETIME c; MOVE c 1; SWAPDB 0 1
        EXPIRETIME c; DEL c; SET c 1; EXPIRETIME c; PFADD h a; EXPIREAT h 4200000000; PFADD h b; PFMERGE h h
        EXPIRETIME h; HSETEX f EXAT 4200000000 FIELDS 3 a 1 b 1 c 1; HSET f a 2; HINCRBY f b 1; RENAME f g; COPY g f
        HEXPIRETIME f FIELDS 3 a b c`),
    ),
  ),

  commands(
    'transaction state: each way to end a watch',
    script(
      ['MULTI; EXEC', 'MULTI; DISCARD', 'UNWATCH', 'MULTI; GET; EXEC', 'EXEC', 'MULTI; WATCH k; MULTI; EXEC'].flatMap(
        (ending) => lines(`WATCH k; ${ending}; b> INCR k; MULTI; LPUSH k a; GET k; EXEC`),
      ),
    ),
  ),

  commands(
    'option ignored or misparsed: counts, conditions and their order',
    script(
      lines(`RPUSH l {{1..9}} 1 1; LPOS l 1 COUNT 2 RANK -1; LPOS l 1 maxlen 10 count 0; LMPOP 1 l right count 2
        BLMPOP 0 1 l LEFT COUNT 2; SORT l DESC LIMIT 1 2; SORT l limit 1 2 alpha; SADD s {{1..5}}
        SINTERCARD 1 s LIMIT 2; SSCAN s 0 COUNT 9 MATCH [12]; SPOP s 9; ZADD z 1 a 2 b 3 c 4 d; ZADD z CH GT 0 a 5 b
        ZADD z lt xx ch 0 a 9 c 1 e; ZADD z NX INCR 1 a; ZRANGE z +inf -inf LIMIT 1 2 REV WITHSCORES BYSCORE
        ZRANGEBYSCORE z (0 +inf LIMIT 1 -1; ZRANK z c WITHSCORE; ZUNION 2 z z AGGREGATE max WEIGHTS 2 -1 WITHSCORES
        ZINTER 2 z z WITHSCORES weights 2 3; ZUNIONSTORE u 2 z z WEIGHTS 1 0.5; ZPOPMAX u 2; ZMPOP 1 u MIN COUNT 9
        HSET h a 1 b 2; HSCAN h 0 NOVALUES MATCH b; HEXPIREAT h 4200000000 GT FIELDS 1 a
        HEXPIREAT h 4200000000 lt FIELDS 2 a z; SET k v get nx; SET k w EXAT 4200000000 GET XX
        PEXPIREAT k 4100000000000 XX GT; PEXPIREAT k 4100000000000 lt xx; PEXPIRE k 1 NX; SCAN 0 TYPE hash COUNT 99
        XADD x 1-1 a 1; XADD x 2-1 a 2; XREVRANGE x + - count 1; XRANGE x (1-1 +; XADD x MINID = 2 NOMKSTREAM 3-* a 3
        XREAD count 1 STREAMS x 0`),
    ),
  ),

  commands(
    'number format or range: floats',
    script(
      FLOATS.flatMap((float, i) =>
        lines(`ZADD z ${float} m${i}; ZSCORE z m${i}; ZINCRBY z ${float} m${i}; INCRBYFLOAT k${i} ${float}
          HINCRBYFLOAT h f${i} ${float}`),
      ).concat(lines('ZRANGE z 0 -1 WITHSCORES; ZMSCORE z m0 m2; ZSCAN z 0; ZPOPMIN z 2; BZPOPMAX z 0; ZMPOP 1 z MAX')),
    ),
  ),

  commands(
    'number format or range: the ends of 64 bits',
    script(
      lines(`INCRBY k 9223372036854775806; INCR k; INCR k; DECRBY k -1
        DECRBY zero -9223372036854775808 @except(redis-6.2)
        HINCRBY h a -9223372036854775808; HINCRBY h a -1; HGET h a; BITFIELD b SET i64 0 9223372036854775807
        BITFIELD b OVERFLOW FAIL INCRBY i64 0 1 OVERFLOW SAT INCRBY i64 0 1 OVERFLOW WRAP INCRBY i64 0 1
        EXPIRE k 9223372036854775807 @except(redis-6.2); PEXPIRE k 9223372036854775807 @except(redis-6.2)
        PEXPIREAT k 9223372036854775807; PEXPIRETIME k
        SADD s 9223372036854775807 9223372036854775806 -9223372036854775808; SMEMBERS s
        XADD x 18446744073709551615-18446744073709551614 a 1; XADD x * a 1; XADD x * a 1`),
    ),
  ),

  commands(
    'bytes and bits mishandled: names and values of every type',
    script([
      BINARY.flatMap((bytes, i) =>
        lines(`SET ${bytes} ${bytes}; APPEND ${bytes} ${bytes}; HSET hash ${bytes} ${bytes}; RPUSH list ${bytes}
          SADD set ${bytes}; ZADD zset 0 ${bytes}; XADD stream 1-${i} ${bytes} ${bytes}; PFADD hll ${bytes}`),
      ),
      `MGET ${BINARY.join(' ')}`,
      lines(`KEYS * @unordered; HGETALL hash; LRANGE list 0 -1; SMEMBERS set @unordered-before(7.2); ZRANGE zset 0 -1; XRANGE stream - +
        GET hll; GETRANGE é 1 2; SETRANGE é 1 x; GET é; BITCOUNT é; LPOS list "\\xc9"; ZRANGEBYLEX zset "(\\xc8" +`),
    ]),
  ),

  commands(
    'bytes and bits mishandled: ranges of bits',
    script([
      'SET b "\\xff\\xf0\\x00\\xff"',
      ['0 -1', '1 1', '-2 -1', '3 9', '2 1', '-9 -9', '5 13 BIT', '-8 -1 BIT'].flatMap((range) =>
        lines(`BITCOUNT b ${range}; BITPOS b 0 ${range}; BITPOS b 1 ${range}`),
      ),
    ]),
  ),

  commands(
    'key matching and iteration: one glob for every command',
    script([
      NAMES.flatMap((name) => [`SET ${name} 1`, `HSET H ${name} 1`, `SADD S ${name}`, `ZADD Z 1 ${name}`]),
      GLOBS.flatMap((glob) => [
        `KEYS ${glob} @unordered`,
        `SCAN 0 MATCH ${glob} COUNT 1000 @unordered`,
        ...['H', 'S', 'Z'].map((key) => `${key}SCAN ${key} 0 MATCH ${glob}${key === 'S' ? ' @since(7.2)' : ''}`),
      ]),
    ]),
  ),

  commands(
    'stream bookkeeping: the last ID and the pending entries outlive their entries',
    script(
      lines(`XADD s 1-1 f a; XADD s 2-1 f b; XADD s 3-1 f c; XGROUP CREATE s g 0; XREADGROUP GROUP g one STREAMS s >
        XDEL s 3-1; XADD s 3-1 f d; XREADGROUP GROUP g one STREAMS s 0; XCLAIM s g two 0 1-1 JUSTID; XPENDING s g
        XAUTOCLAIM s g two 0 0; XTRIM s MAXLEN 0; XADD s 2-* f e; XSETID s 1-0; XPENDING s g; XINFO GROUPS s
        XGROUP DELCONSUMER s g two; XPENDING s g; XADD s 3-* f e; XREADGROUP GROUP g one NOACK STREAMS s >
        XPENDING s g; RENAME s t; XINFO GROUPS t`),
    ),
  ),

  commands(
    'command family missing or faked: types built on other types',
    script(
      lines(`PFADD h a b c; GET h @save(bytes); SET copy {{bytes}}; PFCOUNT copy; APPEND copy x; PFADD copy d
        PFCOUNT h copy; SETBIT bits 1 1; GET bits; SET text a; GETBIT text 1; GEOADD g 13.361389 38.115556 Palermo
        ZSCORE g Palermo @save(score); ZADD z {{score}} twin; GEOPOS z twin`),
    ),
  ),
];
