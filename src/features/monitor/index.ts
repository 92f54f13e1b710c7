import type { Client } from '../../kernel/client';
import { error } from '../../kernel/commands/errors';
import { redact } from '../../kernel/commands/redaction';
import { ADMIN } from '../../kernel/commands/traits';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { quote } from '../../protocol/inline';
import { NO_REPLY, OK, status, type Bytes, type Reply } from '../../protocol/reply';

export function monitorLine({ client, command, args }: Call): Bytes {
  const source = client.script ? 'lua' : client.address;
  const words = redact(command, args).map(quote).join(' ');
  const { clock, stamp } = client.server;
  const [seconds, microseconds] = clock.refine(stamp, 'monitor');
  return `${seconds}.${`${microseconds}`.padStart(6, '0')} [${client.db.id} ${source}] ${words}`;
}

class Monitors implements Attachment {
  readonly clients = new Set<Client>();
  private readonly hooks: Switch[];

  constructor(server: Server) {
    this.hooks = [
      server.around('mode', (call) => this.checkMode(call)),
      server.around('observe', (call) => this.observe(call)),
    ];
  }

  add(client: Client): void {
    this.clients.add(client);
    client.listensTo.add(this);
    for (const hook of this.hooks) hook.set(true);
  }

  release(client: Client): void {
    if (!this.clients.delete(client)) return;
    client.listensTo.delete(this);
    for (const hook of this.hooks) hook.set(this.clients.size > 0);
  }

  private checkMode(call: Call): Reply {
    if (!this.clients.has(call.client) || !(call.has('readonly') || call.mayChangeData)) return call.proceed();
    return call.refuse(error("Replica can't interact with the keyspace"));
  }

  /** Monitors see a script before its commands, any other command once it has run, and no administration. */
  private observe(call: Call): Reply {
    if (call.command.has('admin')) return call.proceed();
    const isScript = call.command.has('skip_monitor');
    if (isScript) this.show(call);
    const reply = call.proceed();
    if (!isScript) this.show(call);
    return reply;
  }

  private show(call: Call): void {
    const line = status(monitorLine(call));
    for (const client of this.clients) client.push(line);
  }
}

export const isMonitor = (client: Client): boolean => client.server.get(Monitors).clients.has(client);

function run(client: Client): Reply {
  if (!client.canBlock) throw error("MONITOR isn't allowed for DENY BLOCKING client");
  if (isMonitor(client)) return NO_REPLY;
  client.server.get(Monitors).add(client);
  return OK;
}

export const monitor: Module = {
  name: 'monitor',
  group: 'server',
  commands: [{ name: 'monitor', arity: 1, flags: ADMIN, run }],
  attach: (server) => new Monitors(server),
};
