import { forms } from '../families';
import { sketchFamily } from '../sketch-family';
import { list, mostly } from '../words';

// Between these two rates of decay, the outcome is a matter of chance.
const DECAY = '(1 | 1 | 1e-300 | 0 | 2)';

export default sketchFamily({
  type: 'TopK-TYPE',
  adds: 'TOPK.ADD <sketch> (<item>...)...',
  others: [
    // After a bad increment that is not the last, the real module leaves its reply unfinished.
    ...forms(
      `TOPK.RESERVE <sketch> <size> <size> <size> ${DECAY}
      TOPK.INCRBY <sketch> [(<item> (0 | 1 | 2 | 7))...] <item> <increment>`,
      { isFixed: true, weight: 4 },
    ),
    ...forms('(TOPK.QUERY | TOPK.COUNT) <sketch> <item>...; TOPK.LIST <sketch> [WITHCOUNT]; TOPK.INFO <sketch>'),
  ],
  readers: ['TOPK.INFO', 'TOPK.LIST WITHCOUNT', 'TOPK.COUNT 0 1 2 3 4 5 6 7 8 9 a'],
  words: {
    size: mostly(list('1 2 3 4 7 12'), list('0 -1 x 50')),
    increment: mostly(list('0 1 2 5 100'), list('-1 x 100001')),
  },
  strayWords: 'WITHCOUNT',
});
