export default {
  test: { setupFiles: ['redis-double/register'] },
};
