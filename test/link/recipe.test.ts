import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, succeed } from '../support/run';
import { runNode, scratchFolder, startBin } from '../support/stand-alone';

test("the end-to-end recipe passes, with free ports in place of the manual's", async () => {
  const cwd = join(ROOT, 'examples/end-to-end');
  const { port } = await startBin(scratchFolder(), '--save', '');
  const REDIS_URL = `redis://127.0.0.1:${port}`;
  const app = runNode(cwd, ['app.mjs'], { REDIS_URL, PORT: '0' });
  await app.hasSpoken;
  const env = { REDIS_URL, APP_URL: app.output.stdout.trim() };
  const { output } = await succeed(process.execPath, ['--test', '--test-reporter=tap', 'sessions.test.mjs'], {
    cwd,
    env,
  });
  expect(output).toContain('# pass 2');
});
