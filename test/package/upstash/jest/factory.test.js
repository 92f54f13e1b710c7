jest.mock('@upstash/redis', () => require('redis-double/upstash'));
jest.mock('@upstash/redis/cloudflare', () => require('redis-double/upstash/cloudflare'));

require('./checks');
