// With no timeout, Mocha 10 has no timer of its own to keep the process alive.
const { waits } = require('../waits.cjs');

describe('without a timeout', function () {
  this.timeout(0);
  for (const [name, wait] of Object.entries(waits)) it(name, wait);
});
