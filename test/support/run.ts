import { execFile } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

export interface Outcome {
  code: number | string;
  stdout: string;
  /** Both streams, for a failure's message. */
  output: string;
}

// What npm and Vitest tell their children would otherwise reach the programs under test.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(config_local|package|lifecycle)|VITEST|NODE_PATH)/.test(name),
  ),
);

/** Runs a program to its end. One that hangs is killed, and its code is the signal. */
export function run(command: string, args: string[], cwd = ROOT, timeout = 50_000): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, timeout, env: { ...env, NO_COLOR: '1' } }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.signal ?? error.code ?? 1) : 0, stdout, output: stdout + stderr }),
    );
  });
}

/** Runs a program that must succeed, and returns all that it printed. */
export async function succeed(...args: Parameters<typeof run>): Promise<string> {
  const { code, output } = await run(...args);
  if (code !== 0) throw new Error(`${args[0]} ${args[1].join(' ')} ended with ${code}:\n${output}`);
  return output;
}
