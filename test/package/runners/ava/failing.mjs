import test from 'ava';
import { leaveOpen } from '../waits.cjs';

test('fails', async (t) => {
  await leaveOpen();
  t.fail();
});
