const moduleNameMapper = { '^@upstash/redis(/node|/cloudflare)?$': 'redis-double/upstash$1' };
const setupFilesAfterEnv = ['redis-double/register'];

const project = (displayName, files, options) => ({
  displayName,
  testMatch: files.map((file) => `<rootDir>/jest/${file}`),
  transform: {},
  ...options,
});

module.exports = {
  projects: [
    project('factory', ['factory.test.js']),
    project('mapper', ['configured.test.js', 'esm.test.mjs'], { moduleNameMapper }),
    project('register', ['configured.test.js', 'esm.test.mjs'], { setupFilesAfterEnv }),
    project('jsdom', ['configured.test.js'], { setupFilesAfterEnv, testEnvironment: 'jsdom' }),
  ],
};
