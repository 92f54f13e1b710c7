// Lets `npm start` and `npm test` be the first command on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/tsup')) {
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', '--include=dev', '--no-audit', '--no-fund'], {
    stdio: 'inherit',
  });
}
