export interface RecordedCommand {
  /** As the client sent them, read as UTF-8. `args[0]` is the name, in the client's own case. */
  args: string[];
  /** The name in upper case: `SET`, `CLIENT LIST`. */
  command: string;
  db: number;
  /** As CLIENT ID gives it; 0 for `server.call`. */
  client: number;
  /** Whether a Lua script sent it. */
  fromScript: boolean;
  /** By the server's clock, in Unix milliseconds. */
  time: number;
}

/** A reply as `server.call` gives it, except that an error inside an array, as in EXEC's reply, is `{ error }`. */
export type HistoryReply = string | number | null | { error: string } | HistoryReply[];

export type FaultName = 'fail' | 'delay' | 'loseReply' | 'stub';

/** A command with one of `reply`, `error` and `unanswered`. Passwords are hidden, and long values are cut short. */
export interface HistoryEntry extends RecordedCommand {
  /** The `host:port` that received it. */
  node: string;
  reply?: HistoryReply;
  error?: string;
  /** It is still blocked, paused or delayed; or its connection closed while it was. */
  unanswered?: 'waiting' | 'disconnected';
  /** The controls that applied to it. */
  faults?: FaultName[];
  /** Why it failed, when the emulated version lacks a command that another has. */
  hint?: string;
}
