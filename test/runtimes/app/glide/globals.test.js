// For Jest and bun test.
require('./checks.cjs')({ test, glide: require('@valkey/valkey-glide'), ...require('redis-double') });
