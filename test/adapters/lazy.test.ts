import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { SPEED_UPS } from '../../adapters/hooks/speed-ups';
import { load } from './clients';

const real = createRequire(import.meta.filename);

describe.each(['redis5', 'redis'])('%s', (name) => {
  const shape = (value: any, spell: (leaf: unknown) => string = String): any =>
    typeof value === 'object' && value
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shape(inner, spell)]))
      : spell(value);
  // The one rewrite within a command's own function.
  const { slow, quick } = SPEED_UPS.redis6SearchRows;
  const rewritten = (leaf: unknown) => String(leaf).replace(slow, quick);

  test('has the methods and the modules of the real client', () => {
    const [ours, theirs] = [load(name), real(name)].map((library) => library.createClient());
    const methods = (client: any) => Object.keys(client.constructor.prototype);
    expect(methods(ours)).toEqual(methods(theirs));
    expect(methods(ours.multi())).toEqual(methods(theirs.multi()));
    expect(shape(ours.options.modules)).toEqual(shape(theirs.options.modules, rewritten));
    expect(JSON.stringify(ours.options.modules)).toBe(JSON.stringify(theirs.options.modules));
  });

  test('tells modules apart that differ only in a command', async () => {
    const { createClient } = load(name);
    const { json, bf } = createClient().options.modules;
    const withCommand = (run: unknown) =>
      createClient({ url: `redis://${name}.invalid`, modules: { own: { run } } }).connect();
    expect(await (await withCommand(json.get)).own.run('missing')).toBe(null);
    expect(await (await withCommand(bf.card)).own.run('missing')).toBe(0);
  });
});

test.each(['ioredis5', 'ioredis', 'iovalkey'])('%s exports what the real client does', (name) => {
  const exported = (library: any) => Object.entries<any>(library).map(([key, value]) => [key, value?.name]);
  expect(exported(load(name))).toEqual(exported(real(name)));
});

test('what loads on first use is found while mock-fs hides the disk', () => {
  const program = `
    const { createClient } = require('redis-double/redis');
    const Redis = require('redis-double/ioredis');
    require('mock-fs')({ 'only.txt': 'mocked' });
    createClient().connect().then(async (client) => {
      await client.set('key', 'value');
      const script = await client.eval("return redis.call('GET', 'key')");
      console.log(script, Redis.Cluster.name, require('node:fs').readdirSync('.').join());
    });`;
  expect(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8' })).toBe('value Cluster only.txt\n');
});
