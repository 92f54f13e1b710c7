import type { ClockControls } from './controls/handle-types';
import type { Promised, RemoteCluster, RemoteSentinel } from './controls/remote-types';
import type { DatabaseChoice, Seed } from './controls/shapes';
import type { RedisDouble } from './redis-double';
import { linking } from './transports/heavy';
import { withFile } from './transports/load';

/** These belong to the process that has the server. */
type Local = 'listen' | 'close' | typeof Symbol.dispose | typeof Symbol.asyncDispose;

/** The controls of a server in another process: those of `RedisDouble`, as promises. */
export interface RemoteServer extends Promised<
  Omit<RedisDouble, Local | 'clock' | 'cluster' | 'sentinel' | 'randomSeed' | 'seed'>
> {
  readonly clock: Promised<ClockControls>;
  readonly cluster: RemoteCluster;
  readonly sentinel: RemoteSentinel;
  get randomSeed(): Promise<number>;
  set randomSeed(seed: number | Promise<number>);
  seed<Keys>(keys: Seed<Keys>, choice?: DatabaseChoice): Promise<void>;
  /** Lets go of the server, and leaves it as it is. */
  disconnect(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** The controls of a server that listens on this machine, in any process. A password goes in the URL. */
export async function connectServer(address: string | number | URL): Promise<RemoteServer> {
  const { control, remoteClock, remoteCluster, remoteSentinel } = linking();
  const { host, port, url, perform, disconnect } = await control(address);
  const undoing = (ticket: object) => () => perform('undo', ticket);
  return {
    host,
    port,
    url,
    clock: remoteClock(perform),
    cluster: remoteCluster(perform),
    sentinel: remoteSentinel(perform),
    get randomSeed(): Promise<number> {
      return perform('randomSeed');
    },
    set randomSeed(seed: number | Promise<number>) {
      void perform('setRandomSeed', (seed as number) ?? NaN);
    },
    call: (...args) => perform('call', args),
    seed: (keys, choice = {}) => perform('seed', keys, choice),
    dump: (choice = {}) => perform('dump', choice),
    // The file is read here, so the server is never given a name.
    load: async (file) => withFile(file, (bytes) => perform('load', bytes)),
    snapshot: () => perform('snapshot'),
    restore: (snapshot) => perform('restore', snapshot),
    reset: () => perform('reset'),
    record: () => perform('record').then(({ entries }) => entries),
    fail: (failure = {}) => perform('fail', failure).then(undoing),
    delay: (delay) => perform('delay', delay).then(undoing),
    loseReply: (target = {}) => perform('loseReply', target).then(undoing),
    dropConnections: () => perform('dropConnections'),
    stop: () => perform('stop'),
    start: () => perform('start'),
    disconnect,
    [Symbol.asyncDispose]: disconnect,
  };
}
