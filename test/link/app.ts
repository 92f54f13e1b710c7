import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { startCanary } from '../package/app/canary';
import { ROOT, run } from '../support/run';

export const REGISTER = ['--import', 'redis-double/register'];

/**
 * A project with these files, and with `URL` naming a canary: the real Redis that nothing may reach. Its `node` gives
 * what a program printed, once that has succeeded and the canary has received nothing.
 */
export async function createApp({ onTestFinished }: TestContext, files: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'redis-double-')));
  const canary = await startCanary();
  onTestFinished(async () => {
    await canary.close();
    rmSync(folder, { recursive: true, force: true });
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/redis-double'));
  for (const name of ['ioredis', 'redis', 'bullmq', 'vitest'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const url = `redis://127.0.0.1:${canary.port}`;
  const attempt = (args: string[], env: NodeJS.ProcessEnv = {}) =>
    run(process.execPath, args, { cwd: folder, env: { URL: url, ...env } });
  async function node(args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    const { code, output } = await attempt(args, env);
    expect(code, output).toBe(0);
    expect(canary.received).toEqual([]);
    return output;
  }
  return { folder, canary, url, attempt, node };
}
