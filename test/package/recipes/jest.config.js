module.exports = {
  moduleNameMapper: { '^ioredis-mock(/jest)?$': 'redis-double/ioredis' },

  testMatch: ['**/old.test.js'],
  transform: {},
};
