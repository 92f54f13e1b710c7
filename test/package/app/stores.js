const { promisify } = require('node:util');

/** For each client, a function that connects to a URL and returns a function that sends a command. */
module.exports = (Redis, redis) => ({
  async ioredis(url) {
    const client = new Redis(url);
    await client.ping();
    return (...args) => client.call(...args);
  },
  async redis(url) {
    const client = redis.createClient({ url, pingInterval: 60_000 });
    if (client.connect) {
      await client.connect();
      return (...args) => client.sendCommand(args);
    }
    await promisify(client.ping).call(client);
    return (name, ...args) => promisify(client.send_command).call(client, name, args);
  },
});
