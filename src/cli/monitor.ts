import { quote } from '../protocol/inline';
import type { Server } from '../server/server';

/** Prints each command on a line, quoted as MONITOR does. */
export function printCommands(server: Server): void {
  server.observers.add((client, command, args) => {
    const holdsSecrets = command.has('no_auth') || ['acl|setuser', 'config|set', 'migrate'].includes(command.name);
    const shown = holdsSecrets ? [args[0], '(redacted)'] : args;
    process.stdout.write(`${(server.now / 1000).toFixed(6)} [${client.db.id}] ${shown.map(quote).join(' ')}\n`);
  });
}
