// The application under test. It knows nothing of redis-double, and runs on any version of each client.
const Redis = require('ioredis');
const redis = require('redis');

module.exports = require('./stores')(Redis, redis);
