import type { FaultTarget } from './controls/fault-rules';
import { clockControls, clusterControls, sentinelControls, undoOf, type Then } from './controls/handle-parts';
import type { ClockControls } from './controls/handle-types';
import type { Perform } from './controls/operations';
import type { Promised, RemoteCluster, RemoteSentinel, RemoteUndo } from './controls/remote-types';
import type { DatabaseChoice, Seed } from './controls/shapes';
import { checkCanTravel, type StubReply } from './controls/stubs';
import { checkNoArguments } from './data/usage';
import type { RedisDouble } from './redis-double';
import { linking } from './transports/heavy';
import { withFile } from './transports/load';

/** These belong to the process that has the server. */
type Local = 'listen' | 'close' | typeof Symbol.dispose | typeof Symbol.asyncDispose;

/** The controls of a server in another process: those of `RedisDouble`, as promises. */
export interface RemoteServer extends Promised<
  Omit<RedisDouble, Local | 'clock' | 'cluster' | 'sentinel' | 'randomSeed' | 'seed' | 'stub'>
> {
  readonly clock: Promised<ClockControls>;
  readonly cluster: RemoteCluster;
  readonly sentinel: RemoteSentinel;
  get randomSeed(): Promise<number>;
  set randomSeed(seed: number | Promise<number>);
  seed<Keys>(keys: Seed<Keys>, choice?: DatabaseChoice): Promise<void>;
  /** It takes no function, which the other process could not call. */
  stub(target: FaultTarget, reply: StubReply): Promise<RemoteUndo>;
  /** Closes this connection. The server keeps running, with its data and faults. */
  disconnect(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** The controls of a server that listens on this machine, in any process. A password goes in the URL. */
export async function connectServer(address: string | number | URL): Promise<RemoteServer> {
  const { host, port, url, perform, disconnect } = await linking().control(address);
  // These parts are typed for results that come at once. With this `then`, they give promises in their place.
  const ask = perform as unknown as Perform;
  const then: Then = (result, next) => Promise.resolve(result).then(next) as never;
  const undoing = (ticket: object): RemoteUndo => undoOf(ask, ticket) as never;
  return {
    host,
    port,
    url,
    clock: clockControls(ask) as never,
    cluster: clusterControls(ask, then) as never,
    sentinel: sentinelControls(ask, then) as never,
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
    history: async (...none) => (checkNoArguments('history', none), perform('history')),
    record: () => perform('record').then(({ entries }) => entries),
    fail: (failure = {}) => perform('fail', failure).then(undoing),
    delay: (delay) => perform('delay', delay).then(undoing),
    loseReply: (target = {}) => perform('loseReply', target).then(undoing),
    async stub(target, reply) {
      checkCanTravel(reply);
      return undoing(await perform('stub', target, reply));
    },
    dropConnections: () => perform('dropConnections'),
    stop: () => perform('stop'),
    hang: async (...none) => (checkNoArguments('hang', none), perform('hang')),
    start: () => perform('start'),
    disconnect,
    [Symbol.asyncDispose]: disconnect,
  };
}
