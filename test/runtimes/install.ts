// Installs test/runtimes/app outside the checkout, with the packed tarball. To keep the installation for the next run,
// name a folder for it in RUNTIMES_APP.
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { ROOT, succeed } from '../support/run';

declare module 'vitest' {
  interface ProvidedContext {
    app: string;
  }
}

const SHARED = ['checks.js', 'stores.js', 'store.mjs'];
const QUIETLY = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', '--no-update-notifier'];

export default async function install(project: TestProject) {
  const kept = process.env.RUNTIMES_APP;
  const app = kept ?? mkdtempSync(join(tmpdir(), 'redis-double runtimes '));
  const remove = () => void (kept || rmSync(app, { recursive: true, force: true }));
  try {
    cpSync(join(import.meta.dirname, 'app'), app, { recursive: true });
    for (const file of SHARED) cpSync(join(ROOT, 'test/package/app', file), join(app, file));
    rmSync(join(app, 'node_modules/redis-double'), { recursive: true, force: true });
    const { stdout } = await succeed('npm', ['pack', '--silent', '--pack-destination', app, ...QUIETLY]);
    const install = ['install', '--include=dev', `./${stdout.trim()}`, ...QUIETLY];
    await succeed('npm', install, { cwd: app, timeout: 600_000 });
  } catch (error) {
    remove();
    throw error;
  }
  project.provide('app', realpathSync(app));
  return remove;
}
