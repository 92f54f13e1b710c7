import { misuse } from '../data/usage';
import type { Endpoint } from '../network/endpoint';
import type { HistoryEntry, RecordedCommand } from '../network/history-shapes';
import { toSetup } from '../network/options';
import { call, type Argument, type CallResult } from './call';
import { CLOCK_OPERATIONS } from './clock';
import { dump } from './dump';
import type { FaultTarget, Rule } from './fault-rules';
import { faultsOf, type Delay, type Failure } from './faults';
import { history, record } from './history';
import { adopting } from './own-realm';
import type { Holder, Scope } from './scope';
import { seed } from './seed';
import type { DatabaseChoice, Dump } from './shapes';
import { Contents, loadRdb, type Snapshot } from './snapshot';
import type { StubFunction, StubReply } from './stubs';
import { TOPOLOGY_OPERATIONS } from './topologies';

/** Stands for a fault until it is undone. */
type FaultTicket = object;

/** Every control. Their arguments and results survive a structured clone, so a caller may be in another process. */
const OPERATIONS = {
  call: ({ deployment }: Scope, args: Argument[]): CallResult => call(deployment, args),
  seed: ({ deployment }: Scope, keys: object, choice: DatabaseChoice): void => seed(deployment, keys, choice),
  dump: ({ deployment }: Scope, choice: DatabaseChoice): Dump => dump(deployment, choice),
  /** It takes bytes, since no caller may name a file for a server to read. */
  load: ({ deployment }: Scope, file: Uint8Array): void => loadRdb(deployment, file),
  reset: ({ deployment }: Scope): void => deployment.reset(),

  snapshot({ deployment, holder }: Scope): Snapshot {
    const contents = new Contents(deployment);
    return Object.freeze(holder.hold({ takenAt: contents.takenAt }, contents));
  },
  restore({ deployment, holder }: Scope, snapshot: Snapshot): void {
    const contents = holder.redeem(snapshot);
    if (!(contents instanceof Contents))
      throw misuse('restore() takes what snapshot() returned; for plain data, use seed()');
    contents.restore(deployment);
  },

  /** The array grows for as long as anyone holds it or the ticket. */
  record({ deployment, holder }: Scope): { entries: RecordedCommand[] } {
    const entries = record(deployment);
    return holder.hold({ entries }, entries);
  },
  history: ({ deployment }: Scope): HistoryEntry[] => history(deployment),

  fail: ({ deployment, holder }: Scope, failure: Failure): FaultTicket =>
    holder.hold({}, faultsOf(deployment).fail(failure)),
  delay: ({ deployment, holder }: Scope, delay: Delay): FaultTicket =>
    holder.hold({}, faultsOf(deployment).delay(delay)),
  loseReply: ({ deployment, holder }: Scope, target: FaultTarget): FaultTicket =>
    holder.hold({}, faultsOf(deployment).loseReply(target)),
  /** A function is the one argument that cannot come from another process. */
  stub: ({ deployment, holder }: Scope, target: FaultTarget, reply: StubReply | StubFunction): FaultTicket =>
    holder.hold({}, faultsOf(deployment).stub(target, reply)),
  undo: ({ holder }: Scope, ticket: FaultTicket): void => (holder.redeem(ticket) as Rule).undo(),
  hits: ({ holder }: Scope, ticket: FaultTicket): number => (holder.redeem(ticket) as Rule).hits,

  dropConnections: ({ deployment }: Scope): void => deployment.nodes.forEach((node) => node.dropConnections()),
  stop: ({ deployment }: Scope): void => deployment.nodes.forEach((node) => node.stop()),
  hang: ({ deployment }: Scope): void => deployment.nodes.forEach((node) => node.hang()),
  start: ({ deployment }: Scope): void => deployment.nodes.forEach((node) => node.start()),

  randomSeed: ({ deployment }: Scope): number => deployment.randomSeed,
  setRandomSeed: ({ deployment }: Scope, randomSeed: number): void =>
    deployment.prepare(toSetup({ randomSeed }), 'own')(),

  ...CLOCK_OPERATIONS,
  ...TOPOLOGY_OPERATIONS,
};

export type OperationName = keyof typeof OPERATIONS;
type ArgumentsOf<Name extends OperationName> = (typeof OPERATIONS)[Name] extends (
  scope: Scope,
  ...args: infer Args
) => unknown
  ? Args
  : never;

export type Perform = <Name extends OperationName>(
  name: Name,
  ...args: ArgumentsOf<Name>
) => ReturnType<(typeof OPERATIONS)[Name]>;

/** The same from another process. */
export type PerformLater = <Name extends OperationName>(
  name: Name,
  ...args: ArgumentsOf<Name>
) => Promise<ReturnType<(typeof OPERATIONS)[Name]>>;

export const isOperation = (name: string): name is OperationName => Object.hasOwn(OPERATIONS, name);

/** Gives the function that performs operations on whatever an endpoint is part of at the time. */
export const performerFor =
  (endpoint: Endpoint, url: string, holder: Holder): Perform =>
  (name, ...args) =>
    adopting(() =>
      Reflect.apply(OPERATIONS[name], undefined, [{ url, deployment: endpoint.deployment, holder }, ...args]),
    );
