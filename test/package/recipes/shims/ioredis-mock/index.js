module.exports = require('redis-double/ioredis');
