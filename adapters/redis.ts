import { loadClient } from './client';

// The build makes this value the whole of `redis-double/redis`.
export default loadClient('redis');
