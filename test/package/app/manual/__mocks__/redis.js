module.exports = require('redis-double/redis');
