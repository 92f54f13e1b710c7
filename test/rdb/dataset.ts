import { splitWords } from '../../src/protocol/inline';

/** In the year 2255, so that no fixture outlives it. */
const LATE = 9_000_000_000_000;

const INTEGERS = [7, 12, 15, 23, 31, 53, 63].flatMap((bits) => {
  const edge = 2n ** BigInt(bits);
  return [edge - 1n, edge, -edge, -edge - 1n].map(String);
});
const ODD_TEXTS = ['', '0', '12', '13', '-1', '-0', '007', '1.0', ' 1', '\0\r\n\xff', '__proto__', 'caf\xc3\xa9'];
const SMALL = [...ODD_TEXTS, ...INTEGERS];
const LONG = [63, 64, 125, 126, 253, 254, 4095, 4096, 16377, 16378, 16384].map((length) => 'x'.repeat(length));

const series = (count: number, make: (index: number) => string | string[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();

const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => splitWords(line)!);

const LIBRARY = "#!lua name=greetings\nredis.register_function('greet', function(_, args) return 'hi ' .. args[1] end)";

/** Commands that make every type in each of its encodings, as far as a version of Redis has them. */
export function dataset(version: 6 | 7 | 8): string[][] {
  const commands = [
    ...[...SMALL, ...LONG].map((text, index) => ['SET', `string:${index}`, text]),
    ...ODD_TEXTS.map((text) => ['SET', text, 'an odd key']),
    ['RPUSH', 'list:small', ...SMALL],
    ['RPUSH', 'list:long-elements', ...LONG, ...SMALL],
    ['RPUSH', 'list:large', ...series(1500, (i) => `element ${i % 50}`)],
    ['SADD', 'set:16', '3', '-1', '2'],
    ['SADD', 'set:32', '70000', '1'],
    ['SADD', 'set:64', ...INTEGERS.slice(0, -3)],
    ['SADD', 'set:small', ...SMALL],
    ['SADD', 'set:large', ...series(200, (i) => `m${i}`)],
    ['SADD', 'set:many-integers', ...series(600, String)],
    ['HSET', 'hash:small', ...SMALL.flatMap((text) => [text, text])],
    ['HSET', 'hash:large', ...LONG.flatMap((text, index) => [`${index}`, text])],
    ...['small', 'large'].map((size) => [
      ...['ZADD', `zset:${size}`, '-inf', 'a', 'inf', 'b', '0.1', 'c', '5e-324', 'd', '1.7976931348623157e308', 'e'],
      ...(size === 'small' ? INTEGERS.flatMap((text) => [text, text]) : series(200, (i) => [`${i / 7}`, `m${i}`])),
    ]),
    ...Array.from({ length: 250 }, (_, i) => [
      'XADD',
      'stream',
      `${1 + (i >> 1)}-${9 + (i % 2)}`,
      i % 7 ? 'n' : 'other',
      `${i}`,
    ]),
    ...lines(`
      SETBIT bitmap 5000 1
      APPEND appended 12
      PFADD sketch a b c
      GEOADD places 13.361389 38.115556 Palermo
      SET expiring soon
      PEXPIREAT expiring ${LATE}
      PEXPIREAT list:small ${LATE + 1}
      XADD stream:wide 1-18446744073709551615 a 1 b 2
      XADD stream:wide 9007199254740993-0 a 1
      XADD stream:wide 18446744073709551615-18446744073709551615 a 1 b ""
      XGROUP CREATE stream workers 0
      XGROUP CREATE stream idle $
      XREADGROUP GROUP workers bob COUNT 3 STREAMS stream >
      XREADGROUP GROUP workers alice COUNT 4 STREAMS stream >
      XACK stream workers 1-10
      XCLAIM stream workers carol 0 2-9 RETRYCOUNT 70000
      XDEL stream 3-9 60-10
      XTRIM stream MAXLEN 247
      SELECT 15
      SET elsewhere 15
      SELECT 0`),
  ];
  if (version >= 7) {
    // Empty streams are here because Redis 8.0 gives those of Redis 6 the greatest id as their first, and we give 0-0.
    commands.push(
      ['FUNCTION', 'LOAD', LIBRARY],
      ...lines(`
        XGROUP CREATE stream:empty readers $ MKSTREAM
        XADD stream:emptied 5-5 a 1
        XDEL stream:emptied 5-5
        XGROUP CREATECONSUMER stream idle dave`),
    );
  }
  if (version >= 8) {
    commands.push(
      ...lines(`
        HSET hash:expiring a 1 b 2 c 3 d 4 e 5
        HPEXPIREAT hash:expiring ${LATE + 5} FIELDS 2 b c
        HPEXPIREAT hash:expiring ${LATE} FIELDS 1 e
        HPEXPIREAT hash:large ${LATE} FIELDS 1 3
        HPEXPIREAT hash:large 70000000000000 FIELDS 1 4`),
    );
  }
  return commands;
}

export const MODULE_DATASET = lines(`
  JSON.SET document $ '{"name":"caf\xc3\xa9","sizes":[1,2.0,9007199254740993],"__proto__":null}'
  BF.RESERVE growing 0.01 2
  BF.MADD growing a b c d e
  BF.RESERVE fixed 0.001 10 NONSCALING
  BF.ADD fixed a`);
