import { quote } from '../../protocol/inline';
import { status, type Bytes } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import { redact } from '../../kernel/commands/redaction';

export function monitorLine(client: Client, command: Command, args: Bytes[]): Bytes {
  const source = client.caller ? 'lua' : client.address;
  const words = redact(command, args).map(quote).join(' ');
  const { clock, stamp } = client.server;
  const [seconds, microseconds] = clock.refine(stamp, 'monitor');
  return `${seconds}.${`${microseconds}`.padStart(6, '0')} [${client.db.id} ${source}] ${words}`;
}

/** Shows a command to the clients that ran MONITOR. Administration is kept from them. */
export function feedMonitors(client: Client, command: Command, args: Bytes[]): void {
  if (command.has('admin')) return;
  const line = status(monitorLine(client, command, args));
  for (const monitor of client.server.monitors) monitor.push(line);
}
