import { join } from 'node:path';
import { emulate } from '../../test/support/real-redis';
import { succeed } from '../../test/support/run';
import type { Scenario } from './scenario';
import { fromResult } from './value';

const EXIT_LIMIT_MS = 60_000;

/** Runs Node in compat-suite/libraries, where `redis-double` is the built package. It must exit by itself, with 0. */
export function runNode(args: string[], redisPort: number) {
  return succeed(process.execPath, args, {
    cwd: join(__dirname, '../libraries'),
    env: { REDIS_PORT: `${redisPort}`, REDIS_DOUBLE_EMULATE: emulate },
    timeout: EXIT_LIMIT_MS,
  });
}

/** A scenario that is a whole program, which prints what it sees. Its library chooses the client and the protocol. */
export function program(name: string, file: string): Scenario {
  return {
    name,
    variants: [{ name: 'library', client: 'library', protocol: 2 }],
    isLarge: true,
    async run(session) {
      const { port, nodeArgs } = await session.target.forChild();
      const { stdout } = await runNode([...nodeArgs, file], port);
      for (const line of stdout.trim().split('\n')) {
        const [label, result] = JSON.parse(line);
        session.note(label, fromResult(result), []);
      }
    },
  };
}
