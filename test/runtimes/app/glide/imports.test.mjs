// For Vitest and node:test.
import * as glide from '@valkey/valkey-glide';
import { createServer } from 'redis-double';
import checks from './checks.cjs';

checks({ test: globalThis.test ?? (await import('node:test')).test, glide, createServer });
