import { mock } from 'bun:test';

mock.module('ioredis', () => require('redis-double/ioredis'));
mock.module('redis', () => require('redis-double/redis'));
