module.exports = { setupFilesAfterEnv: ['redis-double/register'], transform: {} };
