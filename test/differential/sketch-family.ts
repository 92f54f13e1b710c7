import fc from 'fast-check';
import { ADDS, forms, GENERIC, type Form } from './families';
import type { Family } from './module-families';
import { unpacked } from './payloads';
import { list, mostly, oneOf, type Vocabulary } from './words';

interface Sketch {
  /** Its name in TYPE. */
  type: string;
  /** The commands that make or fill one, and then the others. `<sketch>` is a key. */
  adds: string;
  others: Form[];
  /** The commands that show all of one, each without its key. */
  readers: string[];
  words?: Vocabulary;
  strayWords: string;
  settings?: string[];
}

/** What the families of RedisBloom's five types have in common. */
export const sketchFamily = ({
  type,
  adds,
  others,
  readers,
  words,
  strayWords,
  settings = ['hz 10'],
}: Sketch): Family => ({
  needs: ['bf'],
  forms: [
    ...forms(adds, ADDS),
    ...others,
    ...(readers.includes('DUMP') ? forms('DUMP <sketch>', { loosers: [unpacked] }) : []),
  ],
  generic: [...GENERIC, ...forms('SET plain 1', { isFixed: true })],
  words: {
    key: oneOf(list('k1 k2 k3 plain')),
    sketch: mostly(list('k1 k1 k2 k3'), list('k1 plain')),
    item: fc.oneof(
      fc.nat(9).map(String),
      fc.nat(200).map((n) => `item:${n}`),
      mostly(['a'], ['', '\xff\xfe', 'x'.repeat(23)]),
    ),
    ...words,
  },
  strayWords: oneOf(['', ...list(`0 -1 x 0.5 01 nan ${strayWords}`)]),
  settings: settings.map(list),
  readers: {
    [type]: (key) => readers.map(list).map(([name, ...rest]) => ({ args: [name, key, ...rest], loosers: [unpacked] })),
  },
});
