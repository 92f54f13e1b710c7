const Redis = require('redis-double/ioredis');

exports.mochaGlobalTeardown = async () => {
  console.log('teardown got', await new Redis().blpop('jobs', 0.05));
};
