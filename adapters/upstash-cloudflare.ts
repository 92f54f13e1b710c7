import { loadClient } from './client';

// The build makes this value the whole of `redis-double/upstash/cloudflare`.
export default loadClient('@upstash/redis', 'upstash/cloudflare', '/cloudflare');
