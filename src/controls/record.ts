import type { Around } from '../kernel/dispatch';
import { toText } from '../protocol/bytes';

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
export function recorder(log: RecordedCommand[], end: () => void): Around {
  const reference = new WeakRef(log);
  return (call) => {
    const { client, command, args } = call;
    const entries = reference.deref();
    if (!entries) end();
    entries?.push({
      args: args.map(toText),
      command: command.name.toUpperCase().replace('|', ' '),
      db: client.db.id,
      client: client.origin.id,
      fromScript: client.script !== undefined,
      time: client.server.stamp,
    });
    return call.proceed();
  };
}
