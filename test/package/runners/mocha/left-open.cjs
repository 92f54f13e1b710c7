const { leaveOpen } = require('../waits.cjs');

(globalThis.it ?? globalThis.test)('leaves clients open', leaveOpen);
