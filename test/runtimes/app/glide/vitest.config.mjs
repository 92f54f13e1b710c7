export default { test: { globals: true, include: ['imports.test.mjs'], setupFiles: ['redis-double/register'] } };
