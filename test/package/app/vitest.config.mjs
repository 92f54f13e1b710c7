const project = (name, options) => ({ test: { name, include: [`vitest/${name}.test.mjs`], ...options } });

export default {
  test: {
    projects: [
      project('mock'),
      project('alias', { alias: { ioredis: 'redis-double/ioredis', redis: 'redis-double/redis' } }),
      project('register', { setupFiles: ['redis-double/register'] }),
    ],
  },
};
