import { commands } from '../../harness';

const adds = (count: number, entry: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => `XADD s ${entry(n + 1)}`).join('\n');

export default [
  commands(
    'approximate trimming removes whole nodes of a hundred entries',
    `${adds(210, (n) => `${n} f v`)}
     XTRIM s MAXLEN ~ 111
     XTRIM s MAXLEN ~ 0 LIMIT 99
     XTRIM s MAXLEN ~ 5
     XINFO STREAM s`,
  ),
  commands(
    'a node also ends at 4096 bytes, counted as Redis packs them',
    `${adds(40, (n) => `${n * 5000}-${n % 3} ${n % 4 ? 'text' : 'other'} {{x*${n * 13}}} number ${(-7) ** (n % 18)}`)}
     XINFO STREAM s
     XTRIM s MAXLEN ~ 20
     XTRIM s MINID ~ 170000`,
  ),
  commands(
    'deleted entries keep their place in a node',
    `CONFIG SET stream-node-max-entries 3
     ${adds(10, (n) => `${n} f v`)}
     XDEL s 3 4 5 6
     XTRIM s MINID ~ 3
     XTRIM s MINID 3
     XINFO STREAM s
     XREVRANGE s + -
     XADD s MAXLEN ~ 2 LIMIT 0 11 f v
     XINFO STREAM s`,
  ),
  commands(
    'XAUTOCLAIM looks at ten entries for each that it may claim',
    `${adds(25, (n) => `${n} f v`)}
     XGROUP CREATE s g 0
     XCLAIM s g a 0 {{1..25}} FORCE JUSTID
     XAUTOCLAIM s g b 60000 - COUNT 2`,
  ),
];
