if (process.env.MOCK_REDIS) require('redis-double/register');

module.exports = { serverExternalPackages: ['ioredis', 'redis'] };
