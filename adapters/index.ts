import * as core from '../src/index';

// The build makes this value the whole of `redis-double`.
export default { ...core };
