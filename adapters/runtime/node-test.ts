// Follows a run of node:test, through hooks that belong to the whole file.
import type { AsyncResource } from 'node:async_hooks';
import type { TestContext } from 'node:test';
import { builtin } from '../loader/host';
import type { Report } from './runs';

/** The test that stands for the file. */
interface Root extends AsyncResource {
  fail(error: unknown): void;
}

export function followNodeTest(report: Report): void {
  const test = builtin('node:test') as typeof import('node:test');
  const hooks = builtin('node:async_hooks') as typeof import('node:async_hooks');
  // Outside the running test's context, a hook belongs to the whole file.
  let wholeFile = new hooks.AsyncResource('redis-double', { triggerAsyncId: 0 });
  // After a top-level await, the file's last hooks may run while a test is in progress.
  const inProgress = new Set<TestContext>();
  let latest = 0;

  // Hooks run in the order that they were added, and the run ends only after the application's own.
  function addLastHook(): void {
    const own = ++latest;
    wholeFile.runInAsyncScope(() => test.after(() => own === latest && inProgress.size === 0 && report(false)));
  }

  function begin(context: TestContext): void {
    if (context.signal.aborted) return;
    const finish = (): void => void (inProgress.delete(context) && addLastHook());
    inProgress.add(context);
    context.after(finish);
    context.signal.addEventListener('abort', finish);
    report(true);
  }

  function addHooks(): void {
    addLastHook();
    wholeFile.runInAsyncScope(() => test.beforeEach((context) => begin(context as TestContext)));
  }

  /** In Node 24 a new resource stays in the test's context, and only the root's own leads out of it. */
  function findRoot(): void {
    const root = (hooks.executionAsyncResource() as { parentTest?: { root?: Root } }).parentTest?.root;
    if (!root) return;
    wholeFile = root;
    addHooks();
    // Once one of the file's hooks has thrown, no later one runs.
    const { fail } = root;
    root.fail = (error) => {
      report(false);
      fail.call(root, error);
    };
  }

  report(true);
  addHooks();
  wholeFile.runInAsyncScope(() => test.before(findRoot));
}
