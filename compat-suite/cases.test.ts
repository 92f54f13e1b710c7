import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createServer } from '../src/index';
import type { Protocol } from '../src/protocol/reply';
import { modulesUsedBy, probeModules } from '../test/support/real-modules';
import { startRealRedis } from '../test/support/real-redis';
import * as recorded from './harness/cases';
import { WireConnection } from './harness/wire';

const RECORD = Boolean(process.env.RECORD);
const PROTOCOLS = [2, 3] as const;
const prefixes = (process.env.CASES ?? '').split(',');
const files = recorded.listCaseFiles().filter((file) => prefixes.some((prefix) => file.startsWith(prefix)));
const canRunLive = await probeModules();

/** Plays a case on a server that is empty, or holds the file's data. */
type Player = (one: recorded.Case, protocol: Protocol) => Promise<unknown[]>;

async function playAt(port: number, one: recorded.Case, protocol: Protocol, ...opening: string[][]) {
  const connection = await WireConnection.open(port, protocol);
  for (const command of opening) await connection.demand(command);
  return recorded.play(connection, one).finally(() => connection.close());
}

function mockPlayer(data?: string): Player {
  const server = createServer();
  let listening: Promise<{ port: number }> | undefined;
  afterAll(() => server.close());
  return async (one, protocol) => {
    const { port } = await (listening ??= server.listen({ port: 0 }));
    server.reset();
    if (data) server.load(data);
    return playAt(port, one, protocol);
  };
}

function realPlayer(data?: string): Player {
  const folder = mkdtempSync(join(tmpdir(), 'cases-'));
  let started: ReturnType<typeof startRealRedis> | undefined;
  if (data) copyFileSync(data, join(folder, 'dump.rdb'));
  afterAll(async () => {
    await (await started)?.stop();
    rmSync(folder, { recursive: true });
  });
  return async (one, protocol) => {
    const { port } = await (started ??= startRealRedis(['--dir', folder]));
    return playAt(port, one, protocol, data ? ['DEBUG', 'RELOAD', 'NOSAVE'] : ['FLUSHALL']);
  };
}

async function check(player: Player, one: recorded.Case): Promise<void> {
  for (const protocol of PROTOCOLS) {
    const difference = recorded.firstDifference(one, protocol, await player(one, protocol));
    if (difference) throw new Error(difference);
  }
}

describe.each(files)('the recorded cases of %s', (file) => {
  const cases = recorded.readCases(file);
  const misses = recorded.readMisses(file);
  const [mock, real] = [mockPlayer, realPlayer].map((make) => make(recorded.dataOf(file)));

  for (const [i, { name, steps }] of cases.entries()) {
    if (canRunLive(modulesUsedBy(steps.map(({ cmd }) => `${cmd[0]}`)))) {
      test(`${name}, on Redis`, async () => {
        if (RECORD) cases[i] = recorded.withReplies(cases[i], await real(cases[i], 2), await real(cases[i], 3));
        await check(real, cases[i]);
      });
    }
    if (misses.has(name)) test.fails(`${name} is a known miss: ${misses.get(name)}`, () => check(mock, cases[i]));
    else test(name, () => check(mock, cases[i]));
  }

  test('each listed miss is a case', () => {
    expect(cases.map(({ name }) => name)).toEqual(expect.arrayContaining([...misses.keys()]));
  });

  if (RECORD) afterAll(() => recorded.writeCases(file, cases));
});
