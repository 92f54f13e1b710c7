import type { Client } from '../../kernel/client';
import { error } from '../../kernel/commands/errors';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { ReplyError, status, type Reply } from '../../protocol/reply';
import { Watches } from './watches';

const QUEUED = status('QUEUED');
const NEVER_QUEUED = new Set(['exec', 'discard', 'multi', 'watch', 'quit', 'reset']);

export interface Transaction {
  readonly queue: Pick<Call, 'command' | 'args'>[];
  /** Whether a command was refused while queuing, which makes EXEC abort. */
  hasFailed: boolean;
}

export class Transactions implements Attachment {
  readonly open = new Map<Client, Transaction>();
  readonly watches: Watches;
  private readonly hooks: Switch[];

  constructor(server: Server) {
    this.watches = new Watches(server);
    server.around('receive', (call) => this.abortIfRefused(call), 'exec').set(true);
    this.hooks = [
      server.around('receive', (call) => this.spoilIfRefused(call)),
      server.around('context', (call) => this.checkContext(call)),
      server.around('queue', (call) => this.enqueue(call)),
    ];
  }

  begin(client: Client): void {
    this.open.set(client, { queue: [], hasFailed: false });
    // They stay on, since each change rebuilds the pipeline.
    for (const hook of this.hooks) hook.set(true);
  }

  release(client: Client): void {
    this.open.delete(client);
    this.watches.clear(client);
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'clients') return undefined;
    const { byClient, watchers } = this.watches;
    return { watching_clients: byClient.size, total_watched_keys: watchers.reduce((sum, keys) => sum + keys.size, 0) };
  }

  private spoilIfRefused(call: Call): Reply {
    const reply = call.proceed();
    const transaction = call.isRefused && this.open.get(call.client);
    if (transaction) transaction.hasFailed = true;
    return reply;
  }

  private abortIfRefused(call: Call): Reply {
    const reply = call.proceed();
    if (!call.isRefused) return reply;
    this.release(call.client);
    return new ReplyError(
      `EXECABORT Transaction discarded because of: ${(reply as ReplyError).message.replace(/^ERR /, '')}`,
    );
  }

  private checkContext(call: Call): Reply {
    if (!this.open.has(call.client) || !call.command.has('no_multi')) return call.proceed();
    return call.refuse(error('Command not allowed inside a transaction'));
  }

  private enqueue(call: Call): Reply {
    const transaction = this.open.get(call.client);
    if (!transaction || NEVER_QUEUED.has(call.command.name)) return call.proceed();
    transaction.queue.push(call);
    return QUEUED;
  }
}

export const transactionOf = (client: Client): Transaction | undefined =>
  client.server.get(Transactions).open.get(client);

export const isQueued = ({ client, command }: Call): boolean =>
  transactionOf(client) !== undefined && !NEVER_QUEUED.has(command.name);
