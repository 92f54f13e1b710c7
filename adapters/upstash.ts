import { loadClient } from './client';

// The build makes this value the whole of `redis-double/upstash`.
export default loadClient('@upstash/redis', 'upstash');
