const project = (name, options) => ({ test: { name, include: [`vitest/${name}.test.mjs`], ...options } });

export default {
  test: {
    projects: [
      project('mock'),
      project('alias', { alias: { '@upstash/redis': 'redis-double/upstash' } }),
      project('register', { setupFiles: ['redis-double/register'] }),
    ],
  },
};
