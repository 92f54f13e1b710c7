// The parts of a server's handle, as users see them.
import type { SlotRange } from '../features/cluster/slots';
import type { Argument, CallResult } from './call';

/** The clock behind TTLs, TIME, stream ids, idle times, blocking timeouts and delays. */
export interface ClockControls {
  /** The server's time, in Unix milliseconds. */
  now(): number;
  /** Moves the time forward, firing expiry, its events and blocking timeouts on the way. */
  advance(milliseconds: number): void;
  /** Stops the time, where it is or at a given one, until `unfreeze` or `reset`. */
  freeze(at?: number | Date): void;
  /** Lets the time run on from where it stands. */
  unfreeze(): void;
}

/** One server of a cluster or of a sentinel's service. */
export interface NodeControls {
  readonly host: string;
  readonly port: number;
  /** Runs a command on this node alone. */
  call(...args: Argument[]): CallResult;
  dropConnections(): void;
  stop(): void;
  hang(): void;
  start(): void;
}

export interface ReplicaControls extends NodeControls {
  /** Keeps it at the data that it has now, until `catchUp` or `reset`. */
  lag(): void;
  /** Gives it all that it has missed. */
  catchUp(): void;
}

export interface ClusterMaster extends NodeControls {
  /** The slots that it serves, as inclusive ranges. */
  readonly slots: SlotRange[];
  readonly replicas: ReplicaControls[];
}

/** A master, by its index in `masters` or as that gave it. */
export type MasterChoice = number | { readonly port: number; readonly host: string };

export interface ClusterControls {
  /** The masters as they are now. */
  readonly masters: ClusterMaster[];
  /** The replicas of them all. */
  readonly replicas: ReplicaControls[];
  /** A key's hash slot. */
  slotOf(key: string): number;
  /** The master that serves a slot, or a key's slot. */
  masterOf(slotOrKey: number | string): ClusterMaster;
  /** Moves a slot, or a key's slot, with its keys to another master: by default the next. */
  moveSlot(slotOrKey: number | string, to?: MasterChoice): void;
  /** Has a replica take over from a master, by default the first, which becomes its replica. */
  failover(master?: MasterChoice): void;
}

export interface SentinelControls {
  /** The name by which the sentinels know the master. */
  readonly name: string;
  /** The master as it is now. */
  readonly master: NodeControls;
  readonly replicas: ReplicaControls[];
  readonly sentinels: NodeControls[];
  /** Promotes the replica, announces it and drops the connections to both. */
  failover(): void;
}
