// By name, so that unregistered.test.js follows register.test.js in one process.
module.exports = class {
  sort = (tests) => tests.toSorted((a, b) => a.path.localeCompare(b.path));
  cacheResults() {}
};
