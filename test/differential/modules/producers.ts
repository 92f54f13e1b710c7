import { forms } from '../families';
import type { Family } from '../module-families';
import { list, mostly, oneOf } from '../words';

/** After such an id, those that the server chooses do not depend on its clock. */
const FUTURE = '9000000000000';

export default {
  needs: [],
  since: '8.6.2',
  words: {
    name: mostly(list('a b c'), ['', '\0', '__proto__']),
    later: oneOf([0, 1, 2, 3].map((seq) => `${FUTURE}-${seq}`)),
  },
  settings: ['2', '100'].map((size) => ['stream-idmp-maxsize', size]),
  generic: forms('DEL x1; COPY x1 x2 REPLACE; COPY x2 x1 REPLACE', { isFixed: true }),
  forms: [
    ...forms(`XADD (x1 | x2) ${FUTURE}-* a 1`, { isFixed: true, weight: 2 }),
    ...forms('XADD (x1 | x2) {NOMKSTREAM [MAXLEN 2] (IDMP <name> <name> | IDMPAUTO <name>)} * (<name> <name>)...', {
      isFixed: true,
      weight: 8,
    }),
    ...forms(`XCFGSET (x1 | x2) {[IDMP-DURATION (1000 | 86400 | 86401)] [IDMP-MAXSIZE <count>]}
      XIDMPRECORD (x1 | x2) <name> <name> <later>; XDEL x1 <later>; XINFO STREAM (x1 | x2)`),
  ],
} satisfies Family;
