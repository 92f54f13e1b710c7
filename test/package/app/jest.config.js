const moduleNameMapper = { '^(ioredis|redis)$': 'redis-double/$1' };
const setupFilesAfterEnv = ['redis-double/register'];

const project = (displayName, files, options) => ({
  displayName,
  roots: ['<rootDir>/jest'],
  testMatch: files.map((file) => `**/${file}`),
  transform: {},
  ...options,
});

const commonJs = [
  project('factory', ['factory.test.js', 'unregistered.test.js']),
  project('__mocks__', ['mocks.test.js'], { roots: ['<rootDir>/manual'] }),
  project('mapper', ['mapper.test.js', 'early-fakes.test.js'], { moduleNameMapper }),
  project('jsdom', ['factory.test.js'], { testEnvironment: 'jsdom' }),
  project('register', ['register.test.js', 'early-fakes.test.js'], { setupFilesAfterEnv }),
];
const esm = [
  project('ESM mapper', ['esm.test.mjs'], { moduleNameMapper }),
  project('ESM register', ['esm.test.mjs'], { setupFilesAfterEnv }),
];

module.exports = {
  projects: process.execArgv.includes('--experimental-vm-modules') ? esm : commonJs,
  testSequencer: '<rootDir>/jest/sequencer.js',
};
