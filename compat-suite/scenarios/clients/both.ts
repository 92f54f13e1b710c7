import { until, useCase } from '../../harness';

export default [
  useCase('a watched key that changes aborts the transaction', async ({ redis, connect, see }) => {
    const other = await connect();
    await redis.call('WATCH', 'stock');
    await other.call('SET', 'stock', 5);
    await see('aborted', redis.multi([['DECR', 'stock']]));
    await see('tried again', redis.multi([['DECR', 'stock']]));
  }),

  useCase('a subscriber hears its channels and patterns', async ({ redis, connect, see }) => {
    const heard: string[] = [];
    const subscriber = await connect();
    await subscriber.subscribe('news', (message, channel) => heard.push(`${channel}: ${message}`));
    await subscriber.psubscribe('n*', (message, channel) => heard.push(`like ${channel}: ${message}`));
    await see('nobody listens', redis.call('PUBLISH', 'sport', 'goal'));
    await see('two listen', redis.call('PUBLISH', 'news', 'héllo'));
    await until(() => heard.length === 2);
    await see('heard', heard);
  }),

  useCase('a blocked client waits while others work', async ({ redis, connect, see, blocked }) => {
    const job = (await connect()).call('BLPOP', 'jobs', 0);
    await blocked(1);
    await see(
      'pipeline',
      redis.pipeline([
        ['HSET', 'job:1', 'kind', 'mail'],
        ['HGETALL', 'job:1'],
        ['RPUSH', 'jobs', 'job:1'],
      ]),
    );
    await see('popped', job);
  }),
];
