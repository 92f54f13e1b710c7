const setupFilesAfterEnv = ['redis-double/register'];
const moduleNameMapper = { '^(ioredis|redis)$': 'redis-double/$1' };

const project = (displayName, files, options) => ({
  displayName,
  testMatch: files.map((file) => `<rootDir>/jest/${file}`),
  transform: {},
  ...options,
});

module.exports = {
  projects: [
    project('factory', ['factory.test.js']),
    project('factory, automock', ['factory.test.js'], { automock: true }),
    project('mapper, automock', ['mapped.test.js'], { automock: true, moduleNameMapper }),
    project('register', ['actual.test.js'], { setupFilesAfterEnv }),
    project('register, automock', ['actual.test.js', 'factory.test.js'], { setupFilesAfterEnv, automock: true }),
  ],
};
