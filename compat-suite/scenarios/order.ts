import { useCase } from '../harness';

const names = (count: number, prefix: string) => Array.from({ length: count }, (_, i) => prefix + i);

export default [
  useCase('listings of one hash table agree with each other', async ({ redis, see }) => {
    const fields = names(200, 'f');
    await redis.call('HSET', 'hash', ...fields.flatMap((field) => [field, field.padEnd(70)]));
    await redis.call('MSET', ...names(120, 'k'));
    // Each look-up moves part of a growing table, which changes its order.
    await redis.pipeline(fields.map((field) => ['HEXISTS', 'hash', field]));
    const replies = await redis.call(
      'EVAL',
      `local function list(...) return table.concat(redis.call(...), ' ') end
       return { list('KEYS', '*'), list('KEYS', '*'), list('HKEYS', 'hash'), list('HVALS', 'hash') }`,
      0,
    );
    const [keys, keysAgain, listed, values] = (replies as string[]).map((reply) => reply.trim().replace(/ +/g, ' '));
    await see('two KEYS agree', keys === keysAgain);
    await see('HKEYS and HVALS line up', listed === values);
    await see('as inserted', listed === fields.join(' '));
  }),

  useCase('a scan has uneven pages, and meets every member that stays', async ({ redis, see }) => {
    await redis.call('SADD', 'set', ...names(1000, 'stays'));
    const met = new Set<string>();
    let [cursor, longest] = ['0', 0];
    const comers = names(1000, 'comes');
    do {
      const [next, page] = (await redis.call('SSCAN', 'set', cursor)) as [string, string[]];
      for (const member of page) if (member.startsWith('stays')) met.add(member);
      [cursor, longest] = [`${next}`, Math.max(longest, page.length)];
      if (comers.length > 0) await redis.call('SADD', 'set', ...comers.splice(0, 50));
    } while (cursor !== '0');
    await see('met', met.size);
    await see('a page was over COUNT', longest > 10);
  }),
];
