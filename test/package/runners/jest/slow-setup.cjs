// No test is running, so Jest has no timer of its own to keep the process alive.
module.exports = async () => {
  for (const wait of Object.values(require('../waits.cjs').waits)) await wait();
};
