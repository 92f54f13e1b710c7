// Lets a client and the core pass values to each other, where RESP would cost more than the command. Errors, pushes and
// all else that is unusual still travel as RESP, in order. A version that is not checked speaks RESP throughout.
export { ioredisShortCut } from './ioredis';
export { nodeRedisShortCut } from './node-redis';
