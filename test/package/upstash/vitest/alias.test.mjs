import check from './checks.mjs';

check();
