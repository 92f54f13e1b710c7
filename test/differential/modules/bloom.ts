import { forms } from '../families';
import { sketchFamily } from '../sketch-family';
import { list, mostly } from '../words';

export default sketchFamily({
  type: 'MBbloom--',
  adds: `BF.RESERVE <sketch> <rate> <capacity> {[EXPANSION <expansion>] [NONSCALING]}; BF.ADD <sketch> <item>
    BF.MADD <sketch> (<item>...)...
    BF.INSERT <sketch> {[CAPACITY <capacity>] [ERROR <rate>] [EXPANSION <expansion>] [NOCREATE] [NONSCALING]} ITEMS <item>...`,
  others: forms(`BF.EXISTS <sketch> <item>; BF.MEXISTS <sketch> <item>...; (BF.CARD | BF.DEBUG) <sketch>
    BF.INFO <sketch> [CAPACITY | SIZE | FILTERS | ITEMS | EXPANSION]; BF.SCANDUMP <sketch> <position>
    BF.LOADCHUNK <sketch> <position> <item>`),
  readers: ['BF.INFO', 'DUMP'],
  words: {
    rate: mostly(list('0.01 0.1 0.2 0.001 0.5'), list('0 1 -1 x inf 1e-9 0x1p-3')),
    capacity: mostly(list('1 2 5 10 100'), list('0 -1 x 1073741825')),
    expansion: mostly(list('0 1 2 3'), list('-1 x 32769')),
    position: mostly(list('0 1 2 9 17 25'), list('-1 x 1000')),
  },
  strayWords: 'EXPANSION NONSCALING ITEMS CAPACITY ERROR NOCREATE',
  settings: [
    'bf-error-rate 0.01 bf-initial-size 100 bf-expansion-factor 2',
    'bf-error-rate 0.3 bf-initial-size 3 bf-expansion-factor 1',
    'bf-error-rate 0.05 bf-initial-size 8 bf-expansion-factor 0',
  ],
});
