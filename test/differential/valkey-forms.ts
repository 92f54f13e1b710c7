// What Valkey adds to the families.
import { unordered } from '../../compat-suite/harness/looser';
import type { Form } from './families';

const EXPIRY = '[EX <seconds> | PX <ms> | EXAT <unix> | PXAT <unixms> | KEEPTTL]';
const POLYGON = 'BYPOLYGON #(<lon> <lat>)';
const TRIANGLE = 'BYPOLYGON 3 <lon> <lat> <lon> <lat> <lon> <lat>';

export const VALKEY_FORMS: Record<string, Form[]> = {
  strings: [
    { since: 'valkey-8.1', syntax: `SET <string> <text> {(IFEQ <text>) [GET] ${EXPIRY}}`, weight: 3 },
    { since: 'valkey-9.0', syntax: 'DELIFEQ <string> <text>', weight: 2 },
    { since: 'valkey-9.1', syntax: `MSETEX #(<string> <text>) {[NX | XX] ${EXPIRY}}`, weight: 2 },
  ],
  hashes: [
    { since: 'valkey-9.1', syntax: 'HSETEX <hash> {(NX | XX) [FNX | FXX] [PXAT <unixms>]} FIELDS #(<member> <text>)' },
  ],
  'sorted sets': [
    {
      since: 'valkey-8.0',
      syntax: 'ZSCAN <zset> 0 {[MATCH <glob>] (COUNT 1000) NOSCORES}',
      tableLoosers: [unordered()],
      isFixed: true,
    },
  ],
  geo: [
    {
      since: 'valkey-9.0',
      syntax: `(GEOSEARCH <geo> {(${POLYGON} | ${TRIANGLE}) [ASC | DESC] [COUNT <count> [ANY]] [WITHDIST]} | GEOSEARCHSTORE <zset> <geo> ${TRIANGLE})`,
      weight: 3,
    },
  ],
};
