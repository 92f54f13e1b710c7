import type { Bytes, Reply, ReplyError } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';

/** Named values, as a section of INFO lists them. */
export type InfoFields = Record<string, Bytes | number>;

export interface SaveStatus {
  /** In Unix milliseconds. */
  readonly lastSaveAt: number;
  readonly lastSaveOk: boolean;
  /** What the server's `changes` was at the last good save. */
  readonly savedChanges: number;
  readonly saves: number;
}

/** A server's data file. */
export interface Persistence {
  /** Throws a ReplyError if it fails. */
  save(): void;
  status(): SaveStatus;
  shutdown(save: boolean | undefined): void;
}

/** A server's place among others. Without one it is a lone master. */
export interface Topology {
  readonly mode: 'standalone' | 'cluster' | 'sentinel';
  readonly role: 'master' | 'replica';
  readonly replicaCount: number;
  /** The reply to ROLE. */
  describeRole(): Reply;
  /** Fields that replace or join those of one section of INFO, which is named in lower case. */
  info(section: string): InfoFields | undefined;
  /** Why a command may not run on this node. Also asked as a transaction or a script is about to run one. */
  refuse(client: Client, command: Command, args: Bytes[]): ReplyError | undefined;
}
