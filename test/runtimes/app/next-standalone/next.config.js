module.exports = { output: 'standalone', serverExternalPackages: ['redis-double', 'ioredis', 'redis'] };
