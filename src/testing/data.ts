// The controls over a server's data, which load together on first use.
export { dump } from './plain/dump';
export { seed } from './plain/seed';
export { loadWith, restoreSnapshot, takeSnapshot } from './snapshot';
