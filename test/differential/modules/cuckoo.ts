import { forms } from '../families';
import { sketchFamily } from '../sketch-family';
import { list, mostly } from '../words';

export default sketchFamily({
  type: 'MBbloomCF',
  adds: `CF.RESERVE <sketch> <capacity> {[BUCKETSIZE <size>] [MAXITERATIONS <size>] [EXPANSION <expansion>]}
    (CF.ADD | CF.ADDNX | CF.DEL | CF.DEL) <sketch> <item>; CF.DEL <sketch> <item>
    (CF.INSERT | CF.INSERTNX) <sketch> {[CAPACITY <capacity>] [NOCREATE]} ITEMS (<item>...)...`,
  others: [
    ...forms(`(CF.EXISTS | CF.COUNT) <sketch> <item>; CF.MEXISTS <sketch> <item>...
    (CF.INFO | CF.DEBUG | CF.COMPACT) <sketch>; CF.SCANDUMP <sketch> <position>`),
    // Past the end of a filter, the real module writes to memory that is not its own.
    ...forms('CF.LOADCHUNK <sketch> (2 | 3 | 4 | 5 | 0 | 1 | x) (a | bc)', { isFixed: true }),
  ],
  readers: ['CF.INFO', 'DUMP'],
  words: {
    capacity: mostly(list('4 8 10 16 30'), list('0 3 -1 x 1073741825')),
    size: mostly(list('1 2 3 4'), list('0 -1 x 20 65536')),
    expansion: mostly(list('0 1 1 2 3'), list('-1 x 32769')),
    position: mostly(list('0 1 2 5 9 17'), list('-1 x 1000')),
  },
  // No option of CF.RESERVE is here: as the last word, one would crash the real module.
  strayWords: 'ITEMS CAPACITY NOCREATE',
  settings: [
    'cf-bucket-size 2 cf-initial-size 1024 cf-max-iterations 20 cf-expansion-factor 1 cf-max-expansions 32',
    'cf-bucket-size 2 cf-initial-size 8 cf-max-iterations 3 cf-expansion-factor 1 cf-max-expansions 32',
    'cf-bucket-size 1 cf-initial-size 4 cf-max-iterations 5 cf-expansion-factor 2 cf-max-expansions 4',
  ],
});
