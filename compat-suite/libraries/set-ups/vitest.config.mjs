export default { test: { globals: true, setupFiles: ['redis-double/register'] } };
