// The same application as an ES module.
import Redis from 'ioredis';
import { createClient } from 'redis';
import stores from './stores.js';

export default stores(Redis, { createClient });
