import { after, test } from 'node:test';
import { leaveOpen, waits } from '../waits.cjs';

// The first clients connect before the file has added its own hook.
await test('leaves clients open', leaveOpen);

after(async () => {
  await waits['a blocking timeout']();
  console.log('the last hook has ended');
});

for (const [name, wait] of Object.entries(waits)) test(name, wait);

test('skips itself', (t) => t.skip());
test('times out', { timeout: 1 }, () => new Promise(() => {}));

test('fails', () => {
  throw new Error('as it should');
});
