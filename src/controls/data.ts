// The controls over a server's data, which load together on first use.
export { dump } from './dump';
export { seed } from './seed';
export { loadWith, restoreSnapshot, takeSnapshot } from './snapshot';
