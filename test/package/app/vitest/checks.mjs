import { createServer } from 'redis-double';
import { test, vi } from 'vitest';
import checks from '../checks.js';
import stores from '../store.mjs';

const timers = { install: vi.useFakeTimers, advance: vi.advanceTimersByTime, restore: vi.useRealTimers };
checks({ test, stores, createServer, timers });
