import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { hasRealRedis, redisTool } from '../support/real-redis';
import { scratchFolder, startBin } from '../support/stand-alone';

/** Runs one of the programs that come with redis-server, and gives what it printed. */
function run(tool: string, port: number, args: string[], input = ''): string {
  const { status, stdout, stderr } = spawnSync(redisTool(tool), ['-p', `${port}`, ...args], {
    input,
    encoding: 'utf8',
    timeout: 50_000,
  });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

describe.skipIf(!hasRealRedis)("Redis's own tools", () => {
  test('redis-cli pipes, scans and converses', async () => {
    const { port } = await startBin(scratchFolder());
    const keys = Array.from({ length: 5000 }, (_, index) => `key:${index}`);
    const piped = run('redis-cli', port, ['--pipe'], keys.map((key) => `SET ${key} 1\r\n`).join(''));
    expect(piped).toContain('errors: 0, replies: 5000');
    expect(run('redis-cli', port, ['--scan']).trim().split('\n').sort()).toEqual(keys.sort());
    expect(run('redis-cli', port, ['-3', '--no-raw'], 'HSET h a "b c"\nHGETALL h\n')).toBe(
      '(integer) 1\n1# "a" => "b c"\n',
    );
  });

  test('redis-benchmark runs all its tests', async () => {
    const { port, ask } = await startBin(scratchFolder());
    expect(run('redis-benchmark', port, ['-n', '200', '-c', '10', '--csv'])).toContain('"MSET (10 keys)"');
    expect(await ask('GET counter:__rand_int__')).toBe('"200"');
  });
});
