// All of src/ that the adapters use.
export type { PlainData } from './index';
export { expectCluster, expectSentinels, isOff, openHost, publicApi } from './sharing';
export { Deque } from './data/deque';
export { hostAndPort, MAX_PORT } from './data/hosts';
export type { Peer } from './kernel/connection';
export { isFakeTimer, unfaked } from './kernel/time/host-time';
export { addressKey, DEFAULT_PORT, parseAddress, type Address } from './network/address';
export { locateClientsOf, locateWrapper, recognizeClients, type Destination } from './network/clients';
export { passedThrough, passesThrough, passesThroughOverHttp } from './network/passthrough';
export { allEndpoints, dial, isListening, stall } from './network/registry';
export { fromBuffer, fromText, toBuffer, toText } from './protocol/bytes';
export { formatDouble } from './protocol/double';
export { ReplyEncoder } from './protocol/encoder';
export type { Bytes, Protocol, Reply, TaggedReply } from './protocol/reply';
export {
  dialElsewhere,
  elsewhere,
  findServersWith,
  HELPER_THREAD,
  linkClosers,
  type ClientConnection,
  type DistantPeer,
  type Locator,
} from './transports/home';
export { PORTS_VARIABLE, servedPortAt, spellPorts } from './transports/ports';
export { keeping, upstash } from './transports/heavy';
