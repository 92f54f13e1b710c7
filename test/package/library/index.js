// A library that builds its own client, from a version of ioredis that only it uses.
const Redis = require('ioredis');

exports.count = (url) => new Redis(url).incr('count');
