// Several test files run this. Each leaves timers pending, and counts the earlier files that are still in memory.
const vm = require('node:vm');
const { createServer } = require('redis-double');
const { createClient } = require('redis-double/redis');
const { leaveOpen } = require('../waits.cjs');

const track = vm.runInThisContext('(realm) => (process.realms ??= []).push(new WeakRef(realm))');
const countLiving = vm.runInThisContext('() => (gc(), process.realms.filter((realm) => realm.deref()).length)');

test('leaves timers pending', async () => {
  await leaveOpen();
  await createClient({ url: createServer().url, pingInterval: 3_600_000 }).connect();
  track(Object);
  process.stdout.write(`files in memory: ${countLiving()}\n`);
});
