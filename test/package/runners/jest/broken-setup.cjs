// Jest never tears down the environment of a file whose set-up has thrown.
const Redis = require('redis-double/ioredis');

module.exports = async () => {
  await new Redis().ping();
  throw new Error('as it should');
};
