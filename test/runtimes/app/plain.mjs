// An application that imports the clients by their own names.
import { Redis as Upstash } from '@upstash/redis';
import Redis, { ReplyError } from 'ioredis';
import { createClient } from 'redis';
import { work } from './work.mjs';

work({ Redis, ReplyError, createClient, Upstash }).then(console.log);
