const { after, test } = require('node:test');
const { leaveOpen, waits } = require('../waits.cjs');

after(async () => {
  await waits['a blocking timeout']();
  throw new Error('as it should');
});

test('leaves clients open', leaveOpen);
