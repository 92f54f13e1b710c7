const { Redis: Upstash } = require('@upstash/redis');
const Redis = require('ioredis');
const { createClient } = require('redis');

import('./work.mjs')
  .then(({ work }) => work({ Redis, ReplyError: Redis.ReplyError, createClient, Upstash }))
  .then(console.log);
