import { commandTable } from '../commands/table';
import { ReplyError, status, type Bytes, type Reply } from '../protocol/reply';
import { BLOCKED } from '../state/blocking';
import type { Client } from '../state/client';
import type { Command } from '../state/command';
import { ServerState } from '../state/server-state';
import { refuse, unknownCommand } from './checks';

const QUEUED = status('QUEUED');
const NEVER_QUEUED = new Set(['exec', 'discard', 'multi', 'watch', 'quit', 'reset']);

/** Takes over a command that a connection has just read, by returning true. Faults work this way. */
export type Interceptor = (client: Client, args: Bytes[]) => boolean;

/** Runs commands: checks, queuing, the handler, and what follows from it. */
export class Server extends ServerState {
  readonly commands = commandTable;
  interceptor?: Interceptor = undefined;
  private isInTurn = false;
  private readonly woken = new Set<Client>();

  turn<T>(action: () => T): T {
    if (this.isInTurn) return action();
    this.isInTurn = true;
    try {
      this.tick();
      return action();
    } finally {
      this.settle();
      this.endTurn();
    }
  }

  wake(client: Client): void {
    if (this.isInTurn) {
      this.woken.add(client);
      return;
    }
    this.isInTurn = true;
    try {
      client.link?.proceed();
    } finally {
      this.endTurn();
    }
  }

  /** Answers one command of a connected client. Only within a turn. */
  process(client: Client, args: Bytes[]): void {
    this.tick();
    this.finish(client, this.dispatch(client, args));
    this.settle();
  }

  /** Checks a command, then queues or runs it. */
  dispatch(client: Client, args: Bytes[]): Reply {
    const command = this.commands.find(args);
    client.command = command;
    if (!command) return this.reject(client, unknownCommand(client, args));
    const refusal = refuse(client, command, args);
    if (refusal) return this.reject(client, refusal);
    if (client.transaction && !NEVER_QUEUED.has(command.name)) {
      client.transaction.queue.push({ command, args });
      return QUEUED;
    }
    this.current = client;
    const reply = this.execute(client, command, args);
    this.current = undefined;
    return reply;
  }

  /** Refuses the client's latest command without running it, which also spoils its transaction. */
  reject(client: Client, error: ReplyError): ReplyError {
    if (client.command?.name === 'exec') {
      client.endTransaction();
      return new ReplyError(`EXECABORT Transaction discarded because of: ${error.message.replace(/^ERR /, '')}`);
    }
    if (client.transaction) client.transaction.hasFailed = true;
    return error;
  }

  refuseNested(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
    return this.topology?.refuse(client, command, args);
  }

  execute(client: Client, command: Command, args: Bytes[]): Reply {
    if (this.observers.size > 0) for (const observe of this.observers) observe(client, command, args);
    return this.run(client, command, args);
  }

  resume(client: Client, command: Command, args: Bytes[]): void {
    this.current = client;
    const reply = this.run(client, command, args);
    this.current = undefined;
    this.finish(client, reply);
  }

  private run(client: Client, command: Command, args: Bytes[]): Reply {
    client.command = command;
    client.args = args;
    this.stats.commandsProcessed++;
    try {
      return command.run(client, args);
    } catch (error) {
      if (error instanceof ReplyError) return error;
      return new ReplyError(`ERR redis-double could not run '${command.name}': ${String(error)}`);
    }
  }

  private finish(client: Client, reply: Reply): void {
    if (reply === BLOCKED) return;
    client.reply(reply);
    if (client.closesAfterReply) client.close();
  }

  /** Reads the clock, and removes what has expired. */
  private tick(): void {
    this.now = this.clock.now();
    if (this.expiry.next > this.now || !this.expiry.isActive) return;
    this.expiry.sweep();
    this.settle();
  }

  private settle(): void {
    if (this.blocking.hasReadyKeys) this.blocking.serve();
  }

  private endTurn(): void {
    try {
      if (this.woken.size > 0) this.proceedWoken();
      this.expiry.schedule();
    } finally {
      this.isInTurn = false;
    }
  }

  private proceedWoken(): void {
    for (const client of this.woken) {
      this.woken.delete(client);
      client.link?.proceed();
    }
  }
}
