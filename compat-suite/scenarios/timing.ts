import { commands, ioredisCase, nodeRedisCase, on, program, sleep, useCase, type NeutralClient } from '../harness';
import { commonest } from '../libraries/timing/commonest.mjs';

type Command = Parameters<NeutralClient['call']>;

// Each waits 10 ms. The keys are in a slot of a cluster's first node.
const BLOCKING: Command[] = [
  ['BZPOPMIN', 'b', 0.01],
  ['BZPOPMAX', 'b', 0.01],
  ['BZMPOP', 0.01, 1, 'b', 'MIN'],
  ['BLPOP', 'b', 0.01],
  ['BRPOP', 'b', 0.01],
  ['BLMPOP', 0.01, 1, 'b', 'LEFT'],
  ['BLMOVE', 'b', 'b', 'LEFT', 'LEFT', 0.01],
  ['BRPOPLPUSH', 'b', 'b', 0.01],
  ['XREAD', 'BLOCK', 10, 'STREAMS', 'b', '$'],
  ['XREADGROUP', 'GROUP', 'group', 'me', 'BLOCK', 10, 'STREAMS', '{b}stream', '>'],
  ['WAIT', 1, 10],
  ['WAITAOF', 0, 1, 10],
];

async function lasts(milliseconds: number, action: () => Promise<unknown>): Promise<boolean> {
  const start = performance.now();
  await action();
  return performance.now() - start >= milliseconds;
}

/** A wait that follows another begins just after a tick, unless the machine is busy. */
const waitsForTick = (action: () => Promise<unknown>) => commonest(() => lasts(50, action), 2);

const wakesBeforeItsPusher = useCase('a woken client hears before its pusher', async ({ redis, connect, see }) => {
  const worker = await connect();
  const race = async () => {
    const order: string[] = [];
    const popped = worker.call('BLPOP', 'b', 0).then(() => order.push('BLPOP'));
    await sleep(10);
    await Promise.all([popped, redis.pipeline([['PING'], ['RPUSH', 'b', 'x']]).then(() => order.push('pipeline'))]);
    return order;
  };
  await see('order', commonest(race, 6));
});

export default [
  program('replies take a turn of the event loop, in every version of each client', 'timing/turns.mjs'),
  program('BullMQ retries without waiting out its drainDelay', 'timing/retries.mjs'),

  { ...wakesBeforeItsPusher, isLarge: true },
  on('cluster', { ...wakesBeforeItsPusher, name: 'so does one on a cluster’s node' }),

  useCase('an idle server ends a wait at its next tick', async ({ redis, see }) => {
    await redis.call('XGROUP', 'CREATE', '{b}stream', 'group', '$', 'MKSTREAM');
    for (const command of BLOCKING)
      await see(
        command[0],
        waitsForTick(() => redis.call(...command)),
      );
    await see(
      'CLIENT PAUSE',
      waitsForTick(() => redis.call('CLIENT', 'PAUSE', 10).then(() => redis.call('PING'))),
    );
  }),

  useCase('hz sets the tick, and another client’s command comes before it', async ({ redis, connect, see }) => {
    const other = await connect();
    const wait = () => redis.call('BLPOP', 'jobs', 0.01);
    await redis.call('CONFIG', 'SET', 'hz', 1);
    await wait();
    const disturbed = (...command: Command) => Promise.all([wait(), sleep(40).then(() => other.call(...command))]);
    await see(
      'waits for the tick',
      commonest(() => lasts(500, () => disturbed('PING')), 2),
    );
    await see(
      'a late push',
      commonest(() => disturbed('RPUSH', 'jobs', 'x').finally(() => other.call('DEL', 'jobs')), 3),
    );
    await see(
      'undisturbed',
      commonest(async () => lasts(500, () => wait().then(wait)), 1),
    );
  }),

  useCase('a key that expires during a transaction’s DEBUG SLEEP wakes no one', async ({ redis, connect, see }) => {
    const worker = await connect();
    const popped = worker.call('BLPOP', 'jobs', 1);
    await sleep(50);
    await redis.multi([
      ['RPUSH', 'jobs', 'x'],
      ['PEXPIRE', 'jobs', 50],
      ['DEBUG', 'SLEEP', 0.1],
    ]);
    await see('BLPOP', popped);
  }),

  useCase('DEBUG SLEEP keeps every client waiting, and not the process', async ({ redis, connect, see }) => {
    const [other, worker] = [await connect(), await connect()];
    const race = async () => {
      const events: string[] = [];
      const note = (event: string) => () => void events.push(event);
      const start = performance.now();
      const popped = worker.call('BLPOP', 'jobs', 0.1).finally(note('reply'));
      await redis.call('SET', 'brief', 'x', 'PX', 100);
      const slept = redis.pipeline([['PING'], ['DEBUG', 'SLEEP', 0.3], ['GET', 'brief']]).finally(note('reply'));
      await sleep(20);
      const pushed = other.call('RPUSH', 'jobs', 'x').finally(note('reply'));
      await sleep(130).then(note('timer'));
      const replies = await Promise.all([slept, popped, pushed]);
      await redis.call('DEL', 'jobs');
      return [replies, events, performance.now() - start >= 295];
    };
    await see('replies, order and length', commonest(race, 2));
  }),

  ioredisCase(
    'commandTimeout fires during DEBUG SLEEP, and the command still runs',
    async ({ redis, connect, see }) => {
      await redis.ping();
      const hasty = await connect();
      await hasty.ping();
      // Only now, since a busy machine might take longer to connect.
      hasty.options.commandTimeout = 100;
      const slept = hasty.call('DEBUG', 'SLEEP', 1);
      const written = hasty.set('key', 'written');
      await Promise.all([see('the sleeper', slept), see('its next command', written)]);
      hasty.disconnect();
      await see('afterwards', redis.get('key'));
    },
  ),

  nodeRedisCase('socketTimeout fires during DEBUG SLEEP', async ({ connect, see }) => {
    const hasty = await connect({ socket: { socketTimeout: 1000, reconnectStrategy: false } });
    await see('the sleeper', hasty.sendCommand(['DEBUG', 'SLEEP', '1.5']));
  }),

  commands(
    'sleeps in a transaction add up, and its time stands still',
    `
    MULTI
    SET brief x PX 30
    DEBUG SLEEP 0.02
    DEBUG SLEEP 0.02
    GET brief
    EXEC
    GET brief`,
  ),
];
