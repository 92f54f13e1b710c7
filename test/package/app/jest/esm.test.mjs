import { jest } from '@jest/globals';
import { createServer } from 'redis-double';
import checks from '../checks.js';
import stores from '../store.mjs';

const timers = { install: jest.useFakeTimers, advance: jest.advanceTimersByTime, restore: jest.useRealTimers };
checks({ test, stores, createServer, timers });
