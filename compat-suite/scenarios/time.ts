import { commands, since, useCase } from '../harness';

const LIMITER = `local time = redis.call('TIME')
  if redis.call('ZCARD', KEYS[1]) >= 50 then return 0 end
  redis.call('ZADD', KEYS[1], time[1], time[1] .. '.' .. time[2])
  return 1`;

const toMicroseconds = (time: unknown) => Number((time as string[])[0]) * 1e6 + Number((time as string[])[1]);

export default [
  useCase('each TIME is later than the last', async ({ redis, see }) => {
    const times: number[] = [];
    for (let i = 0; i < 200; i++) times.push(toMicroseconds(await redis.call('TIME')));
    await see('not later', times.filter((time, i) => time <= times[i - 1]).length);
  }),

  useCase('a limiter that names requests by TIME holds', async ({ redis, see }) => {
    let allowed = 0;
    for (let i = 0; i < 200; i++) allowed += Number(await redis.call('EVAL', LIMITER, 1, 'requests'));
    await see('allowed', allowed);
  }),

  since(
    '7.2',
    useCase('TIME stands still in a transaction', async ({ redis, see }) => {
      const [first, , second] = (await redis.multi([
        ['TIME'],
        ['EVAL', 'for i = 1, 1e5 do end', 0],
        ['TIME'],
      ])) as unknown[];
      await see('passed', toMicroseconds(second) - toMicroseconds(first));
    }),
  ),

  since(
    '7.2',
    commands(
      'TIME stands still in a script',
      `EVAL "local before = redis.call('TIME') for i = 1, 1e5 do end return redis.call('TIME')[2] - before[2]" 0`,
    ),
  ),
];
