// Installs the peers, and a copy of the build beside them, where test runners treat it as they treat a user's.
const { execFileSync } = require('node:child_process');
const { cpSync, existsSync, rmSync } = require('node:fs');
const { join } = require('node:path');
const { devDependencies } = require('./package.json');

if (!Object.keys(devDependencies).every((name) => existsSync(join(__dirname, 'node_modules', name)))) {
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', '--include=dev', '--no-audit', '--no-fund'], {
    cwd: __dirname,
    stdio: 'inherit',
  });
}
const copy = join(__dirname, 'node_modules/redis-double');
rmSync(copy, { recursive: true, force: true });
for (const name of ['package.json', 'dist']) cpSync(join(__dirname, '..', name), join(copy, name), { recursive: true });
