import { forms } from '../families';
import { sketchFamily } from '../sketch-family';
import { list, mostly } from '../words';

export default sketchFamily({
  type: 'CMSk-TYPE',
  adds: `CMS.INITBYDIM <sketch> (5 2 | 5 2 | <size> <size>); CMS.INCRBY <sketch> (<item> <increment>)...`,
  others: forms(`CMS.INITBYPROB <sketch> <rate> <rate>; CMS.QUERY <sketch> <item>...; (CMS.INFO) <sketch>
    CMS.MERGE <sketch> (#(<sketch>) | 1 <sketch> WEIGHTS <weight> | 2 <sketch> <sketch> WEIGHTS <weight> <weight>)`),
  readers: ['DUMP'],
  words: {
    size: mostly(list('1 2 5 16'), list('0 -1 x')),
    rate: mostly(list('0.4 0.25 0.125 0.1 0.01 0.0625'), list('0 1 -1 x')),
    increment: mostly(list('0 1 2 5 100'), list('-1 x 7 9 4294967294 4294967296 9223372036854775807')),
    weight: mostly(list('0 1 2 3 -1'), list('x 1000000000 9223372036854775807 -9223372036854775808')),
  },
  strayWords: 'WEIGHTS',
});
