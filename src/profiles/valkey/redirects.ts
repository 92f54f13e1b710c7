// CLIENT CAPA REDIRECT: a replica outside a cluster sends such a client to its primary.
import { Replication } from '../../features/replication/replication';
import { isInCluster, topologyOf } from '../../features/replication/topology';
import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/command';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { OK, ReplyError } from '../../protocol/reply';
import { around, type CommandChange } from '../derive';

class Redirects implements Attachment {
  readonly capable = new WeakSet<Client>();
  /** Those that sent READONLY. */
  readonly readers = new WeakSet<Client>();
  readonly hook: Switch;

  constructor(private readonly server: Server) {
    // The stage ahead of `route`, where a replica refuses writes.
    this.hook = server.around('authorize', (call) => call.proceedUnless(this.redirect(call)));
  }

  release(client: Client): void {
    this.readers.delete(client);
  }

  detach(): void {
    this.hook.set(false);
  }

  private redirect(call: Call): ReplyError | undefined {
    const { client } = call;
    const place = topologyOf(this.server);
    if (!(place instanceof Replication) || place.mode !== 'standalone' || place.role !== 'replica') return undefined;
    const needsPrimary = call.has('write') || (call.has('readonly') && !this.readers.has(client));
    if (!this.capable.has(client) || !needsPrimary) return undefined;
    return new ReplyError(`REDIRECT ${place.placeOf(place.shard.master, client).join(':')}`);
  }
}

export const redirects: Module = { name: 'redirects', attach: (server) => new Redirects(server) };

export const capaCommand: CommandDefinition = {
  name: 'capa',
  arity: -3,
  flags: ['noscript', 'loading', 'stale'],
  acl: ['connection'],
  run(client, args) {
    if (!args.slice(2).map(keyword).includes('redirect')) return OK;
    const { capable, hook } = client.server.get(Redirects);
    capable.add(client);
    hook.set(true);
    return OK;
  },
};

/** READONLY and READWRITE, which work outside a cluster too. */
export const readingFromReplica = (isAllowed: boolean): CommandChange =>
  around((client, args, inherited) => {
    client.server.get(Redirects).readers[isAllowed ? 'add' : 'delete'](client);
    return isInCluster(client.server) ? inherited(client, args) : OK;
  });

export const capabilitiesOf = (client: Client): string => (client.server.get(Redirects).capable.has(client) ? 'r' : '');
