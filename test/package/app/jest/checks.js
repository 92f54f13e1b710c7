require('../checks')({
  test,
  stores: require('../store'),
  createServer: require('redis-double').createServer,
  timers: { install: jest.useFakeTimers, advance: jest.advanceTimersByTime, restore: jest.useRealTimers },
});
require('./realm');
