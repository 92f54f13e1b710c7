// All of src/ that the adapters use.
export * as publicApi from './index';
export { getServer, type PlainData } from './index';
export { Deque } from './data/deque';
export { hostAndPort } from './data/hosts';
export type { Connection, Peer } from './kernel/connection';
export { isFakeTimer, unfaked } from './kernel/time/host-time';
export { addressKey, DEFAULT_PORT, parseAddress, type Address } from './network/address';
export { expectCluster, expectSentinels } from './network/announce';
export { allEndpoints, dial, isListening } from './network/registry';
export { fromBuffer, fromText, toBuffer, toText } from './protocol/bytes';
export { formatDouble } from './protocol/double';
export { ReplyEncoder } from './protocol/encoder';
export type { Bytes, Protocol, Reply } from './protocol/reply';
export { keepData } from './transports/keep';
export { FileInUse } from './transports/lock';
