// Outside a test run, a client that waits for the server keeps the process alive. Within one, the process stays alive
// to the run's end once any client has dialled, and after it no client holds anything.
import type { MessageChannel } from 'node:worker_threads';
import { findMocha, hasMochaGlobals, inAva, inJest, inMochaCommand, inNodeTest, inVitestOrJasmine } from '../detection';
import { builtin } from '../loader/host';
import { holdUntilFileEnds } from './jest-file';
import { followNodeTest } from './node-test';
import { followAva, followMocha } from './runs';

const waiting = new Set<object>();
let run: 'none' | 'held' | 'left to the runner' = 'none';
let hasClients = false;
let handle: MessageChannel | undefined;

function openChannel(): MessageChannel {
  const channel = new (builtin('node:worker_threads') as typeof import('node:worker_threads')).MessageChannel();
  // In Deno, a port holds nothing unless it has a listener.
  channel.port1.on('message', () => {});
  return channel;
}

/** A message port holds the process where a timer might be a fake. */
function update(): void {
  if (run === 'held' ? hasClients : run === 'none' && waiting.size > 0) {
    (handle ??= openChannel()).port1.ref();
  } else handle?.port1.unref();
}

export function setHolding(holder: object, holding: boolean): void {
  if (holding) waiting.add(holder);
  else waiting.delete(holder);
  update();
}

function report(isRunning: boolean): void {
  run = isRunning ? 'held' : 'left to the runner';
  update();
}

let isFollowing = false;

function follow(followRun: () => void): void {
  isFollowing = true;
  followRun();
}

function lookForMocha(): void {
  const mocha = findMocha();
  if (mocha) follow(() => followMocha(mocha, report));
}

// A run must be followed from before its end, and the first client may dial later than that.
if (inJest || inVitestOrJasmine()) follow(() => report(false));
else if (inAva()) follow(() => followAva(report));
else lookForMocha();

let mayMochaComeLater = true;

/** For a runner that was loaded after this module, as under `node --import redis-double/register`. */
function lookForRunner(): void {
  if (inVitestOrJasmine()) follow(() => report(false));
  else if (inNodeTest()) follow(() => followNodeTest(report));
  else if (mayMochaComeLater && (inMochaCommand() || hasMochaGlobals())) {
    mayMochaComeLater = false;
    lookForMocha();
  }
}

/** Whether a test runner decides when the process ends, so that clients must not hold it. */
export function leaveProcessToRunner(): boolean {
  if (!isFollowing) lookForRunner();
  if (!hasClients) {
    hasClients = true;
    if (inJest) holdUntilFileEnds();
    update();
  }
  return run !== 'none';
}
