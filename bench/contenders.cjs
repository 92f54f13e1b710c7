// For each interface, how to reach each contender. The first is ours; `ports` has the servers that run on loopback.
const { viaCallbacks, viaIoredis, viaNodeRedis } = require('./interfaces.cjs');

const host = '127.0.0.1';

const ioredisAt = (port) => viaIoredis((options) => new (require('ioredis'))({ host, port, ...options }));
const nodeRedisAt = (port) => viaNodeRedis(() => require('redis').createClient({ socket: { host, port } }));
const redis3At = (port) => viaCallbacks(() => require('redis3').createClient({ host, port }));

/** In the test's own process, as its README recommends. */
const startJsRedisServer = async () => (await require('js-redis-server').createRedisMock()).addresses()[0].port;

module.exports = {
  'ioredis 5': {
    'redis-double': () => viaIoredis((options) => new (require('redis-double/ioredis'))(options)),
    'ioredis-mock': () => viaIoredis((options) => new (require('ioredis-mock'))(options ?? {})),
    'js-redis-server': async () => ioredisAt(await startJsRedisServer()),
    'real Redis': (ports) => ioredisAt(ports.real),
  },
  'redis 6': {
    'redis-double': () => viaNodeRedis(() => require('redis-double/redis').createClient()),
    'js-redis-server': async () => nodeRedisAt(await startJsRedisServer()),
    'real Redis': (ports) => nodeRedisAt(ports.real),
  },
  'redis 3': {
    'redis-double': () => (require('redis-double/register'), redis3At(6379)),
    'redis-mock': () => viaCallbacks(() => require('redis-mock').createClient()),
    'real Redis': (ports) => redis3At(ports.real),
  },
  TCP: {
    'redis-double': (ports) => ioredisAt(ports.ours),
    'js-redis-server': (ports) => ioredisAt(ports.peer),
    'real Redis': (ports) => ioredisAt(ports.real),
  },
};
