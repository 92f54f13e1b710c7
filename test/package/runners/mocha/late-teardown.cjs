// Nothing loads redis-double before the teardown has begun.
exports.mochaGlobalTeardown = async () => {
  await require('../waits.cjs').waits['an unreferenced timer, beside an idle client']();
  await require('./teardown.cjs').mochaGlobalTeardown();
};
