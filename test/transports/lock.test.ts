import { cpSync, mkdirSync, readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FileInUse, FileLock } from '../../src/transports/lock';
import { runBin, runNode, scratchFolder, startBin } from '../support/stand-alone';

function lockIn(folder: string, note?: string) {
  const lock = new FileLock(join(folder, 'dump.rdb'), note);
  onTestFinished(() => lock.release());
  return lock;
}

/** Changes one part of the name of the claim that is there, and gives its new path. */
function alterClaim(folder: string, part: number, value: string): string {
  const lock = join(folder, 'dump.rdb.lock');
  const [name] = readdirSync(lock);
  const path = join(lock, Object.assign(name.split('-'), { [part]: value }).join('-'));
  renameSync(join(lock, name), path);
  return path;
}

test("a held lock tells its holder's line, and a released one leaves nothing", () => {
  const folder = scratchFolder();
  const first = lockIn(folder, 'find me here');
  first.take();
  expect(() => lockIn(folder).take()).toThrow(
    expect.objectContaining({ holder: { pid: process.pid, note: 'find me here' } }),
  );
  first.release();
  expect(readdirSync(folder)).toEqual([]);
});

test('a lock that was copied with its folder, or holds only litter, does not block', () => {
  const [original, copy, littered] = [scratchFolder(), scratchFolder(), scratchFolder()];
  lockIn(original).take();
  cpSync(original, copy, { recursive: true });
  mkdirSync(join(littered, 'dump.rdb.lock'));
  writeFileSync(join(littered, 'dump.rdb.lock/.DS_Store'), '');
  for (const folder of [copy, littered]) expect(() => lockIn(folder).take()).not.toThrow();
});

test.skipIf(process.platform !== 'linux')("a later process with the holder's id is not taken for it", () => {
  const folder = scratchFolder();
  lockIn(folder).take();
  alterClaim(folder, 3, '1');
  expect(() => lockIn(folder).take()).not.toThrow();
});

test("another container's lock holds for as long as it is touched", async () => {
  const folder = scratchFolder();
  lockIn(folder).take();
  const claim = alterClaim(folder, 1, 'e15e');
  const touch = `setInterval(() => { fs.utimesSync(process.argv[1], new Date(), new Date()); console.log(); }, 50)`;
  const { child, ended, hasSpoken } = runNode(folder, ['--eval', touch, claim]);
  await hasSpoken;
  expect(() => lockIn(folder).take()).toThrow(FileInUse);
  child.kill();
  await ended;
  utimesSync(claim, 0, Date.now() / 1000 - 3.9);
  expect(() => lockIn(folder).take()).not.toThrow();
});

test("of several servers that start at once on a killed one's lock, one runs", async () => {
  const folder = scratchFolder();
  const { child, ended } = await startBin(folder);
  child.kill('SIGKILL');
  await ended;
  const rivals = Array.from({ length: 4 }, () => runBin(folder, '--port', '0'));
  await Promise.all(rivals.map(({ hasSpoken }) => hasSpoken));
  const outcomes = rivals.map(({ output }) => /is ready|is in use/.exec(output.stdout + output.stderr)?.[0]);
  expect(outcomes.sort()).toEqual(['is in use', 'is in use', 'is in use', 'is ready']);
});
