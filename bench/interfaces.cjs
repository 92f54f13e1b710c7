// Gives each client library the same few methods, named as ioredis names them.
const { promisify } = require('node:util');

const COMMANDS =
  `bitcount del evalsha flushall georadius geoadd get getbit hset lpop mset pfadd pfcount rpush scan script set
  setbit xadd xrange zadd zrevrange zrevrank`.split(/\s+/);

const methods = (send) => Object.fromEntries(COMMANDS.map((name) => [name, (...args) => send(name, args)]));

async function defineBySha(name, lua) {
  const sha = await this.script('LOAD', lua);
  this[name] = (...args) => this.evalsha(sha, 1, ...args);
}

/** `create` makes a client. The workloads call its own methods, with nothing between. */
async function viaIoredis(create) {
  const redis = await create();
  return Object.assign(
    redis.on('error', () => {}),
    {
      openAnother: create,
      defineScript: (name, lua) => redis.defineCommand(name, { numberOfKeys: 1, lua }),
      async inPipeline(add) {
        const pipeline = redis.pipeline();
        add(pipeline);
        const [error, reply] = (await pipeline.exec()).at(-1);
        if (error) throw error;
        return reply;
      },
    },
  );
}

async function viaNodeRedis(create) {
  const client = await create().connect();
  return {
    client,
    ...methods((name, args) => client.sendCommand([name, ...args.map(String)])),
    quit: () => client.close(),
    openAnother: () => viaNodeRedis(create),
    defineScript: defineBySha,
    async inPipeline(add) {
      const multi = client.multi();
      add(methods((name, args) => multi.addCommand([name, ...args.map(String)])));
      return (await multi.execAsPipeline()).at(-1);
    },
  };
}

async function viaCallbacks(create) {
  const client = create();
  const settle = (resolve, reject) => (error, reply) => (error ? reject(error) : resolve(reply));
  return {
    ...methods((name, args) => new Promise((resolve, reject) => client[name](...args, settle(resolve, reject)))),
    quit: promisify(client.quit.bind(client)),
    openAnother: () => viaCallbacks(create),
    defineScript: defineBySha,
    async inPipeline(add) {
      const batch = client.batch();
      add(batch);
      return (await promisify(batch.exec.bind(batch))()).at(-1);
    },
  };
}

module.exports = { viaIoredis, viaNodeRedis, viaCallbacks };
