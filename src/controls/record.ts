import { toText } from '../protocol/bytes';
import type { CommandObserver } from '../kernel/server-state';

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

/** Appends to a log for as long as anyone holds it, then calls `end`. */
export function recorder(log: RecordedCommand[], end: () => void): CommandObserver {
  const reference = new WeakRef(log);
  return (client, command, args) => {
    const entries = reference.deref();
    if (!entries) return end();
    entries.push({
      args: args.map(toText),
      command: command.name.toUpperCase().replace('|', ' '),
      db: client.db.id,
      client: client.origin.id,
      fromScript: client.caller !== undefined,
      time: client.server.stamp,
    });
  };
}
