import { vi } from 'vitest';
import check from './checks.mjs';

vi.mock('@upstash/redis', () => import('redis-double/upstash'));
vi.mock('@upstash/redis/cloudflare', () => import('redis-double/upstash/cloudflare'));

check();
