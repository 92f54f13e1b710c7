import { copyFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { show } from '../../compat-suite/harness/value';
import { WireConnection } from '../../compat-suite/harness/wire';
import { createServer } from '../../src/index';
import { spell } from '../differential/player';
import { probeModules } from '../support/real-modules';
import { startRealRedis } from '../support/real-redis';
import { EVERY_OPTION, READS } from './definitions';
import { Dice } from './dice';
import { schema, writes } from './documents';
import { savedAfter, scratchFile } from './files';
import { aggregateCommand, explainCommand, searchCommand } from './queries';

const QUERIES = Number(process.env.QUERIES ?? 2000);
const SEED = Number(process.env.SEED ?? 0);
const QUERIES_IN_ROUND = 40;

const canRunLive = await probeModules();

/** JavaScript's logarithm is now and then a last digit away from C's. */
const toTenDigits = (shown: string) => shown.replace(/\d+\.\d{11,}/g, (number) => Number(number).toPrecision(10));

async function openBoth(...realArgs: string[]) {
  const [redis, server] = [await startRealRedis(realArgs), createServer()];
  onTestFinished(async () => void (await Promise.all([redis.stop(), server.close()])));
  const ports = [redis.port, (await server.listen({ port: 0 })).port];
  const [real, mock] = await Promise.all(ports.map((port) => WireConnection.open(port)));
  return { server, real, mock };
}

describe.skipIf(!canRunLive(['search', 'json']))('beside the real module', () => {
  test('generated queries get the same answers', { timeout: 60_000 + 20 * QUERIES }, async () => {
    const { real, mock } = await openBoth();
    const differences: string[] = [];
    for (let seed = SEED; seed < SEED + QUERIES / QUERIES_IN_ROUND; seed++) {
      const dice = new Dice(seed);
      const index = schema(dice);
      const search = () => searchCommand(dice, index);
      const query = () =>
        dice.oneOf(
          search,
          search,
          search,
          () => aggregateCommand(dice),
          () => explainCommand(dice),
        );
      const commands = [['FLUSHALL'], ...writes(dice, index), ...dice.some(QUERIES_IN_ROUND, QUERIES_IN_ROUND, query)];
      const play = async (connection: WireConnection) => {
        await connection.demand(['HELLO', seed % 4 === 0 ? '3' : '2']);
        return (await connection.pipeline(commands)).map((reply) => toTenDigits(show(reply)));
      };
      const [expected, got] = await Promise.all([play(real), play(mock)]);
      commands.forEach((command, i) => {
        if (got[i] !== expected[i]) differences.push(`SEED=${seed} ${spell(command)}\n${expected[i]}\n${got[i]}`);
      });
    }
    expect(differences).toEqual([]);
  });

  test("each loads the other's file", async () => {
    const file = scratchFile();
    const { server, real, mock } = await openBoth('--dir', dirname(file));
    const read = async (connection: WireConnection) => (await connection.pipeline(READS)).map(show);
    for (const command of EVERY_OPTION) await real.demand(command);
    await real.demand(['SAVE']);
    const expected = await read(real);

    server.load(file);
    expect(await read(mock)).toEqual(expected);

    await real.demand(['FLUSHALL']);
    copyFileSync(savedAfter(EVERY_OPTION), file);
    await real.demand(['DEBUG', 'RELOAD', 'NOSAVE']);
    expect(await read(real)).toEqual(expected);
  });
});
