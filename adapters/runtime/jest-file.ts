// Jest runs many test files in one process, each in a realm of its own, and leaves their timers running. One pending
// timer keeps all of its file in memory, so each file ends what the file before it left behind.
import { allEndpoints, linkClosers } from '../../src/core';
import { inJest, isJestListener } from '../detection';
import { builtin, processCache, runnerRequire } from '../loader/host';
import { bootFile } from '../redirect/entry';

interface JestGlobals {
  /** The method came with Jest 29.5. */
  jest: { isEnvironmentTornDown?(): boolean; requireActual(id: string): unknown };
  afterAll(hook: () => void): void;
}

/** Jest 29 gives its globals only to a file that it has run itself. */
export const jestGlobals = (): JestGlobals => runnerRequire(bootFile())('@jest/globals') as JestGlobals;

function beforeNextFile(task: () => void): void {
  // Holds this file's realm alive, but only until the next one comes here.
  const latest = processCache<{ realm: object; tasks: (() => void)[] }>('Jest file');
  const file = latest.get('');
  if (file?.realm === globalThis) return void file.tasks.push(task);
  latest.set('', { realm: globalThis, tasks: [task] });
  for (const earlier of file?.tasks ?? []) earlier();
}

type HostTimer = NodeJS.Timeout & { _destroyed?: boolean };

const POLL_MS = 20;
const timers = new Set<HostTimer>();
let pruneAt = 0;
let isOver = false;

/** Whether a later test file has taken over the process. */
export const isFileOver = (): boolean => isOver;

/** Gives a function that tells whether the test file is over, even before the next one begins. */
export function watchFile(): () => boolean {
  const isTornDown = inJest ? jestGlobals().jest.isEnvironmentTornDown : undefined;
  return () => isOver || (isTornDown?.() ?? false);
}

/** Has a real timer cancelled once its test file is over. */
export function endWithFile(timer: HostTimer): NodeJS.Timeout {
  if (!inJest || timer._destroyed !== false) return timer;
  if (isOver) return timer.close();
  if (timers.add(timer).size >= pruneAt) {
    for (const other of timers) if (other._destroyed) timers.delete(other);
    pruneAt = 2 * timers.size + 64;
  }
  return timer;
}

/** While a set-up file or a top-level await waits, Jest may have no timer of its own, and would exit with 0. */
export function holdUntilFileEnds(): void {
  const hostProcess = builtin('node:process') as NodeJS.Process;
  const { scheduler } = builtin('node:timers/promises') as typeof import('node:timers/promises');
  const boot = bootFile();
  const { cache } = runnerRequire(boot);
  // An older Jest shows that a file is over only by forgetting its modules.
  const isTornDown = jestGlobals().jest.isEnvironmentTornDown ?? (() => !(boot in cache));
  const stayAlive = (): void => {
    // Jest never tears down a file whose set-up has thrown.
    if (!isTornDown() && !hostProcess.listeners('exit').some(isJestListener)) void scheduler.wait(POLL_MS);
  };
  const listeners = processCache<() => void>('Jest listener');
  hostProcess.off('beforeExit', listeners.get('') ?? stayAlive).on('beforeExit', stayAlive);
  listeners.set('', stayAlive);
}

if (inJest) {
  beforeNextFile(() => {
    isOver = true;
    for (const timer of timers) timer.close();
    for (const close of linkClosers) close();
    // A frozen clock sets no timers. At time 0 none is due, and `Date`, which Jest has cleared away, is not read.
    for (const { deployment } of allEndpoints()) deployment.clock.freeze(0);
  });
}
