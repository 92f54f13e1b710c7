import { quote } from '../protocol/inline';
import { status, type Bytes } from '../protocol/reply';
import type { Client } from '../state/client';
import type { Command } from '../state/command';
import { redact } from './redaction';

/** Shows a command to the clients that ran MONITOR. Administration is kept from them. */
export function feedMonitors(client: Client, command: Command, args: Bytes[]): void {
  if (command.has('admin')) return;
  const { monitors, now } = client.server;
  const source = client.caller ? 'lua' : client.address;
  const words = redact(command, args).map(quote).join(' ');
  const line = status(`${(now / 1000).toFixed(3)}000 [${client.db.id} ${source}] ${words}`);
  for (const monitor of monitors) monitor.push(line);
}
