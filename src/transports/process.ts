import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Bytes } from '../protocol/reply';
import { attempt } from './failure';

// What the stand-alone server needs of the system, beyond its sockets and its data file.

/** `-` is the standard input. */
export const readBytes = (path: string): Bytes =>
  attempt(`read ${path}`, () => readFileSync(path === '-' ? 0 : path, 'latin1'));

export function assertFolder(path: string): void {
  attempt(`use the folder ${path}`, () => {
    if (!statSync(path).isDirectory()) throw new Error('not a directory');
  });
}

export function writePidFile(path: string): void {
  attempt(`write ${path}`, () => writeFileSync(path, `${process.pid}\n`));
  process.on('exit', () => rmSync(path, { force: true }));
}

/** Gives a function that prints a line on the standard error, and adds it to the log file if there is one. */
export function openLog(path: string): (line: string) => void {
  if (!path) return console.error;
  attempt(`write ${path}`, () => appendFileSync(path, ''));
  return (line) => {
    console.error(line);
    try {
      appendFileSync(path, `${new Date().toISOString()} ${line}\n`);
    } catch {
      // A full disk fails the log along with the save that it would report. The line has been printed.
    }
  };
}

/** Starts this program again in the background, passes on its first line or its failure, and ends this process. */
export async function daemonize(args: string[], input: Bytes): Promise<never> {
  const child = spawn(process.execPath, [...process.execArgv, process.argv[1], ...args], { detached: true });
  child.stdin.end(input, 'latin1');
  child.stderr.pipe(process.stderr);
  const started = once(child.stdout, 'data').then(([line]) => {
    process.stdout.write(line as Buffer);
    return [0];
  });
  const [code] = await Promise.race([started, once(child, 'close')]);
  return process.exit((code as number | null) ?? 1);
}
