import { program } from '../harness';

export default [
  program('BullMQ', 'bullmq.mjs'),
  program('Bull', 'bull.mjs'),
  program('Redlock', 'redlock.mjs'),
  program('rate-limiter-flexible', 'rate-limiter-flexible.mjs'),
  program('express-session with connect-redis', 'connect-redis.mjs'),
  program('Socket.IO', 'socket-io.mjs'),
  program('Keyv', 'keyv.mjs'),
];
