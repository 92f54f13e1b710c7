import { loadClient } from './client';

// The build makes this value the whole of `redis-double/ioredis`.
export default loadClient('ioredis');
