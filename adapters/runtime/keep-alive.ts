import type { MessageChannel } from 'node:worker_threads';
import { builtin, inJest } from '../loader/host';

const holders = new Set<object>();
let handle: MessageChannel | undefined;

/** Keeps the process alive while anyone asks. A message port does this where a timer might be a fake. */
export function setHolding(holder: object, holding: boolean): void {
  if (holding) holders.add(holder);
  else holders.delete(holder);
  handle ??= new (builtin('node:worker_threads') as typeof import('node:worker_threads')).MessageChannel();
  if (holders.size > 0) handle.port1.ref();
  else handle.port1.unref();
}

// Runners are known by their marks in this process: a test's child processes inherit its environment variables.
const inNodeTest = (): boolean =>
  process.listeners('beforeExit').some((listener) => listener.name === 'exitHandler') &&
  (process as { moduleLoadList?: string[] }).moduleLoadList?.includes('NativeModule internal/test_runner/harness') ===
    true;

const inOtherRunner = (): boolean =>
  inJest || '__vitest_worker__' in globalThis || ('describe' in globalThis && 'it' in globalThis);

/** Other runners keep the process alive during a test; node:test cancels one that waits on nothing Node can see. */
function holdDuringNodeTests(): void {
  const test = builtin('node:test') as typeof import('node:test');
  const { AsyncResource } = builtin('node:async_hooks') as typeof import('node:async_hooks');
  // Outside the running test's context, a hook belongs to the whole file.
  const wholeFile = new AsyncResource('redis-double', { triggerAsyncId: 0 });
  const holdUntilLastTest = (): void => {
    if (holders.has(test)) return;
    setHolding(test, true);
    wholeFile.runInAsyncScope(() => test.after(() => setHolding(test, false)));
  };
  holdUntilLastTest();
  wholeFile.runInAsyncScope(() => test.beforeEach(holdUntilLastTest));
}

let runnerFound = false;

/** Whether a test runner decides when the process ends, so that clients must not hold it. */
export function leaveProcessToRunner(): boolean {
  if (runnerFound) return true;
  if (inOtherRunner()) return (runnerFound = true);
  if (!inNodeTest()) return false;
  holdDuringNodeTests();
  return (runnerFound = true);
}
