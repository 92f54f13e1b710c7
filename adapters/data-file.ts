// REDIS_DOUBLE_FILE. Like detection.ts, it trusts no variable that a test's own child processes would inherit.
import { FileInUse, keepData } from '../src/core';
import { findMocha, hasMochaGlobals, inAva, inJest, inMochaCommand, inVitestOrJasmine } from './detection';
import { builtin, fs } from './loader/host';

const RUNNER_PROGRAM = /[\\/]node_modules[\\/](\.bin[\\/])?(jest(-cli)?|vitest|_?mocha|ava|jasmine|tap)([\\/]|$)/;
const TEST_FILE = /[._-](test|spec)\.[cm]?[jt]sx?$/;

const hasLoadedNodeTest = (): boolean =>
  (process as { moduleLoadList?: string[] }).moduleLoadList?.includes('NativeModule test') === true;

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
const isWatcher = (): boolean =>
  !process.env.WATCH_REPORT_DEPENDENCIES && process.execArgv.some((flag) => /^--watch(-path)?(=|$)/.test(flag));

/** Ends the process with one line if another has the file. In a worker thread, it throws that line. */
export function useDataFile(file: string): void {
  if (isWatcher()) return;
  try {
    keepData(file, { isReadOnly: inTestRunner });
  } catch (error) {
    const { isMainThread } = builtin('node:worker_threads') as typeof import('node:worker_threads');
    if (!(error instanceof FileInUse) || !isMainThread) throw error;
    console.error(error.message);
    process.exit(1);
  }
}
