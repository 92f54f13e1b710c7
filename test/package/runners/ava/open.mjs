import test from 'ava';
import Redis from 'ioredis';
import { createServer } from 'redis-double';
import { leaveOpen, waits } from '../waits.cjs';

// This one comes through register, and is opened before the first test starts.
await new Redis(createServer().url).subscribe('news');

for (const [name, wait] of Object.entries({ ...waits, leaveOpen })) {
  test.serial(name, (t) => t.notThrowsAsync(wait));
}
test.after.always((t) => t.notThrowsAsync(waits['a blocking timeout']));
