import { publicApi } from '../src/core';

// The build makes this value the whole of `redis-double`.
export default { ...publicApi };
