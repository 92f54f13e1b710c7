module.exports = { testMatch: ['**/globals.test.js'], transform: {}, setupFilesAfterEnv: ['redis-double/register'] };
