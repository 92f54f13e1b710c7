import Redis, { ReplyError } from 'redis-double/ioredis';
import { createClient } from 'redis-double/redis';
import { Redis as Upstash } from 'redis-double/upstash';
import { work } from './work.mjs';

work({ Redis, ReplyError, createClient, Upstash }).then(console.log);
