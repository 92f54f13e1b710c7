// A child process or a worker.
new (require('ioredis'))(process.env.REDIS_URL).incr('children');
