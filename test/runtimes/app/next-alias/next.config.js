require('redis-double/register');

const alias = {
  ioredis: 'redis-double/ioredis',
  redis: 'redis-double/redis',
  '@upstash/redis': 'redis-double/upstash',
};

module.exports = {
  turbopack: { resolveAlias: alias },
  webpack: (config) => (Object.assign(config.resolve.alias, alias), config),
};
