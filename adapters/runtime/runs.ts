// Follows the runs of the test runners that rely on the tests' own sockets to keep the process alive. Were the event
// loop to empty in mid-run, node:test and AVA would cancel the test, and Mocha would exit with 0 whatever had failed.
import { inMochaCommand, isAvaListener, isMochaListener, type Mocha } from '../detection';

/** Told whether the runner has work left, whenever that may have changed. */
export type Report = (isRunning: boolean) => void;

export function followAva(report: Report): void {
  if (process.listeners('beforeExit').some(isAvaListener)) report(true);
  const reporter = (isRunning: boolean) => (event: unknown, listener: { name: string }) => {
    if (event === 'beforeExit' && isAvaListener(listener)) report(isRunning);
  };
  (process as NodeJS.EventEmitter).on('newListener', reporter(true)).on('removeListener', reporter(false));
}

/** Nothing leads from Mocha's class to the run in progress, so this watches all of them. */
export function followMocha({ prototype, Runner }: Mocha, report: Report): void {
  // The command's run may have begun before this module was loaded.
  if (inMochaCommand()) {
    report(!process.listeners('exit').some(isMochaListener));
    (process as NodeJS.EventEmitter).on('newListener', (event: unknown, listener: object) => {
      if (event === 'exit' && isMochaListener(listener)) report(false);
    });
  }
  const { emit } = Runner.prototype;
  Runner.prototype.emit = function (event, ...args) {
    if (event === 'end') report(false);
    else if (event === 'start' || event === 'test' || event === 'hook') report(true);
    return emit.call(this, event, ...args);
  };
  for (const name of ['runGlobalSetup', 'runGlobalTeardown']) {
    const runFixtures = prototype[name];
    if (typeof runFixtures !== 'function') continue;
    prototype[name] = async function (this: unknown, ...args: unknown[]) {
      report(true);
      try {
        return (await runFixtures.apply(this, args)) as unknown;
      } finally {
        report(false);
      }
    };
  }
}
