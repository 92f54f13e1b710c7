import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { show } from '../../compat-suite/harness/value';
import { WireConnection } from '../../compat-suite/harness/wire';
import { splitWords } from '../../src/protocol/inline';
import { childEnvironment } from './run';

const BIN = resolve('dist/bin.js');

export interface Running {
  readonly child: ChildProcess;
  readonly output: { stdout: string; stderr: string };
  /** The exit code, or the signal that ended it. */
  readonly ended: Promise<number | string>;
  /** Resolves once it has printed a line, or has ended. */
  readonly hasSpoken: Promise<unknown>;
}

/** A folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'redis-double-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs Node until the test ends, at the latest. */
export function runNode(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): Running {
  const child = spawn(process.execPath, args, { cwd, env: childEnvironment(env) });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const ended = once(child, 'close').then(([code, signal]) => code ?? signal);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, output, ended, hasSpoken: Promise.race([once(child.stdout, 'data'), ended]) };
}

export const runBin = (cwd: string, ...args: string[]): Running => runNode(cwd, [BIN, ...args]);

export async function connectTo(port: number): Promise<WireConnection> {
  const connection = await WireConnection.open(port);
  onTestFinished(() => connection.close());
  return connection;
}

/** Starts the built server on a free port. `ask` takes a command as words, and shows its reply. */
export async function startBin(cwd: string, ...args: string[]) {
  const running = runBin(cwd, ...args, '--port', '0');
  await running.hasSpoken;
  const port = Number(/redis:\/\/\S+:(\d+)/.exec(running.output.stdout)?.[1]);
  if (!port) throw new Error(`The server did not start: ${running.output.stderr}`);
  const connection = await connectTo(port);
  const ask = async (line: string) => show(await connection.call(splitWords(line)!));
  return { ...running, port, connection, ask };
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
