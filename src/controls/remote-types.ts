// The parts of a server's handle, as a caller in another process sees them.
import type { Undo } from './faults';
import type { ClusterControls, NodeControls, SentinelControls } from './handle-types';

export interface RemoteUndo {
  (): Promise<void>;
  readonly hits: Promise<number>;
}

/** A result, where that has controls of its own. */
type Remote<Result> = Result extends Undo
  ? RemoteUndo
  : Result extends NodeControls
    ? Promised<Result>
    : Result extends (infer Node extends NodeControls)[]
      ? Promised<Node>[]
      : Result;

/** Each method gives a promise. */
export type Promised<Controls> = {
  [Name in keyof Controls]: Controls[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Remote<Result>>
    : Remote<Controls[Name]>;
};

/** So does each property, as only the server knows its value. */
type Asked<Controls> = {
  [Name in keyof Controls]: Controls[Name] extends (...args: never) => unknown
    ? Promised<Controls>[Name]
    : Promise<Remote<Controls[Name]>>;
};

export type RemoteCluster = Asked<ClusterControls>;
export type RemoteSentinel = Asked<SentinelControls>;
