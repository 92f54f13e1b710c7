import { execFile } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  timeout?: number;
}

interface Outcome {
  code: number | string;
  stdout: string;
  /** Both streams, for a failure's message. */
  output: string;
}

// What npm, Vitest and a CI server tell their children would otherwise reach the programs under test.
const NOT_INHERITED = /^(npm_(config_local|package|lifecycle)|VITEST|NODE_PATH|FORCE_COLOR)/;

export function childEnvironment(env?: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  return { ...Object.fromEntries(inherited), NO_COLOR: '1', ...env };
}

/** Runs a program to its end. One that hangs is killed, and its code is the signal. */
export function run(command: string, args: string[], options: RunOptions = {}): Promise<Outcome> {
  const { cwd = ROOT, timeout = 50_000 } = options;
  const env = childEnvironment(options.env);
  return new Promise((resolve) => {
    execFile(command, args, { cwd, timeout, env }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.signal ?? error.code ?? 1) : 0, stdout, output: stdout + stderr }),
    );
  });
}

/** Runs a program that must succeed, and gives what it printed. */
export async function succeed(...args: Parameters<typeof run>): Promise<Outcome> {
  const outcome = await run(...args);
  const { code, output } = outcome;
  if (code !== 0) throw new Error(`${args[0]} ${args[1].join(' ')} ended with ${code}:\n${output}`);
  return outcome;
}
