import fc from 'fast-check';
import { forms } from '../families';
import { sketchFamily } from '../sketch-family';
import { list, mostly } from '../words';

// Every digit is compared, so on Arm the real module must have been compiled without fused multiply-add.
export default sketchFamily({
  type: 'TDIS-TYPE',
  adds: 'TDIGEST.CREATE <sketch> [COMPRESSION <compression>]; TDIGEST.ADD <sketch> (<value> | (<value>...)...); TDIGEST.ADD <sketch> (<value>...)...',
  others: forms(`(TDIGEST.MIN | TDIGEST.MAX | TDIGEST.INFO | TDIGEST.RESET) <sketch>
    TDIGEST.QUANTILE <sketch> <fraction>...; (TDIGEST.CDF | TDIGEST.RANK | TDIGEST.REVRANK) <sketch> (<value> | inf)...
    (TDIGEST.BYRANK | TDIGEST.BYREVRANK) <sketch> <rank>...; TDIGEST.TRIMMED_MEAN <sketch> <fraction> <fraction>
    TDIGEST.MERGE <sketch> #(<sketch>) {[COMPRESSION <compression>] [OVERRIDE]}`),
  readers: ['TDIGEST.INFO', 'TDIGEST.QUANTILE 0 0.1 0.5 0.77 1', 'DUMP'],
  words: {
    compression: mostly(list('1 2 3 5 20'), list('0 -1 x')),
    value: fc
      .oneof(
        fc.nat(5),
        fc.integer({ min: -500, max: 2000 }).map((n) => n / 7),
      )
      .map(String),
    fraction: fc.oneof(
      mostly(list('0 0.25 0.5 1'), list('-1 2 x')),
      fc.nat(100).map((n) => `${n / 100}`),
    ),
    rank: fc.oneof(mostly(list('0 1 2'), list('-1 x')), fc.nat(40).map(String)),
  },
  strayWords: 'COMPRESSION OVERRIDE inf',
});
