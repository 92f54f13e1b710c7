import { kv } from '@vercel/kv';
import check from './checks.mjs';

check(kv);
