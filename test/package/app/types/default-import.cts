import Redis from 'redis-double/ioredis';

export const client: Redis = new Redis(6379);
