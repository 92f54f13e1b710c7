// REDIS_DOUBLE_FILE. Like detection.ts, it trusts no variable that a test's own child processes would inherit.
import { keeping, openHost } from '../src/core';
import {
  findMocha,
  hasLoadedNodeTest,
  hasMochaGlobals,
  inAva,
  inJest,
  inMochaCommand,
  inVitestOrJasmine,
} from './detection';
import { builtin, fs } from './loader/host';

const RUNNER_PROGRAM = /[\\/]node_modules[\\/](\.bin[\\/])?(jest(-cli)?|vitest|_?mocha|ava|jasmine|tap)([\\/]|$)/;
const TEST_FILE = /[._-](test|spec)\.[cm]?[jt]sx?$/;

/** Where the parent's arguments cannot be read, a test's own child counts as a test file too. */
function isStartedByNodeTest(): boolean {
  if (!process.env.NODE_TEST_CONTEXT) return false;
  const parent = `/proc/${process.ppid}/cmdline`;
  return !fs.existsSync(parent) || fs.readFileSync(parent, 'latin1').split('\0').includes('--test');
}

let isTest: boolean | undefined;

/** Whether this process is a test runner, or runs tests. It may become so when a runner is loaded. */
export function inTestRunner(): boolean {
  const program = process.argv[1] ?? '';
  isTest ??=
    inJest ||
    inAva() ||
    inMochaCommand() ||
    RUNNER_PROGRAM.test(program) ||
    TEST_FILE.test(program) ||
    process.execArgv.includes('--test') ||
    isStartedByNodeTest();
  return (isTest ||= inVitestOrJasmine() || hasLoadedNodeTest() || (hasMochaGlobals() && findMocha() !== undefined));
}

/** `node --watch` loads what `--require` names in the watcher too, which only starts the application. */
export const isWatcher = (): boolean =>
  !process.env.WATCH_REPORT_DEPENDENCIES && process.execArgv.some((flag) => /^--watch(-path)?(=|$)/.test(flag));

/** Loads the file, and never writes it. */
export const readDataFile = (file: string): void => keeping().keepData(file, { isReadOnly: () => true });

/** A process whose link cannot open still keeps the file, and others cannot join it. */
function ownLink(): string | undefined {
  try {
    return openHost().path;
  } catch {
    return undefined;
  }
}

const PATIENCE_MS = 1000;
const PAUSE_MS = 20;

/**
 * Keeps the file, or gives the link of the process that does. `lost` is the link of an owner that is ending. If the
 * owner cannot be joined, this ends the process with one line; in a worker thread, it throws that line.
 */
export function keepOrJoin(file: string, lost?: string): string | undefined {
  const { keepData, FileInUse } = keeping();
  const note = inTestRunner() ? undefined : ownLink();
  for (let waited = 0; ; waited += PAUSE_MS) {
    try {
      return void keepData(file, { isReadOnly: inTestRunner, note });
    } catch (error) {
      if (!(error instanceof FileInUse)) throw error;
      const link = error.holder.note;
      if (link !== lost && fs.existsSync(link)) return link;
      if (waited >= PATIENCE_MS) stop(error);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
}

function stop(error: Error): never {
  if (!(builtin('node:worker_threads') as typeof import('node:worker_threads')).isMainThread) throw error;
  console.error(error.message);
  process.exit(1);
}
