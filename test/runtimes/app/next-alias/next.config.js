const alias = {
  ioredis: 'redis-double/ioredis',
  redis: 'redis-double/redis',
  '@upstash/redis': 'redis-double/upstash',
};

module.exports = {
  transpilePackages: ['redis-double', ...Object.keys(alias)],
  turbopack: { resolveAlias: alias },
  webpack: (config) => (Object.assign(config.resolve.alias, alias), config),
};
