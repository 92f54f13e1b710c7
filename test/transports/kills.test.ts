import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder, startBin } from '../support/stand-alone';

const KILLS = 50;
const BALLAST_BYTES = 4_000_000;

test(`${KILLS} kills during writes and saves each leave a whole file`, { timeout: 180_000 }, async () => {
  const folder = scratchFolder();
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 60 })), { seed: 50, numRuns: KILLS });
  let server = await startBin(folder);
  await server.ask(`SETRANGE ballast ${BALLAST_BYTES - 1} x`);
  await server.ask('SAVE');
  let confirmed = 0;
  let killsWithinASave = 0;

  for (const delay of delays) {
    const { child, connection, ended } = server;
    // The delay starts after one save, however slow the machine is.
    for (let timer; ; timer ??= setTimeout(() => child.kill('SIGKILL'), delay)) {
      const [count, , saved] = await connection.pipeline([['INCR', 'count'], ['RPUSH', 'log', 'x'], ['SAVE']]);
      if (saved.type !== '+') break;
      confirmed = Number((count as { text: string }).text);
    }
    expect(await ended).toBe('SIGKILL');
    if (readdirSync(folder).length > 2) killsWithinASave++;

    server = await startBin(folder);
    expect(readdirSync(folder).filter((name) => !name.includes(`.${server.child.pid}-`))).toEqual([
      'dump.rdb',
      'dump.rdb.lock',
    ]);
    const count = Number(await server.ask('INCRBY count 0'));
    expect(count).toBeGreaterThanOrEqual(confirmed);
    expect(await server.ask('LLEN log')).toBe(`${count}`);
    expect(await server.ask('STRLEN ballast')).toBe(`${BALLAST_BYTES}`);
  }
  expect(confirmed).toBeGreaterThan(0);
  expect(killsWithinASave).toBeGreaterThan(0);
});
