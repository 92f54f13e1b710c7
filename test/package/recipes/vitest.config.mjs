const nest = {
  test: {
    setupFiles: ['redis-double/register'],

    include: ['nest/*.test.ts'],
  },
};

const mapped = {
  test: {
    alias: { 'ioredis-mock': 'redis-double/ioredis' },

    include: ['mapped/old.test.mjs'],
  },
};

export default { test: { projects: [nest, mapped] } };
