import { commandTable } from '../profiles/redis-8.0';
import { NO_REPLY, ReplyError, status, type Bytes, type Reply } from '../protocol/reply';
import { BLOCKED } from './blocking';
import type { Client } from './client';
import type { Command } from './commands/command';
import { couldSeeExpiry } from './expiry';
import { ServerState } from './server-state';
import { mayChangeData, refuse, refuseNested, unknownCommand } from './checks';

const { hrtime } = process;

const QUEUED = status('QUEUED');
const NEVER_QUEUED = new Set(['exec', 'discard', 'multi', 'watch', 'quit', 'reset']);
/** These end the connection, so that a web page cannot send commands in the body of a request. */
const HTTP_WORD = /^(post|host:)$/i;

/** Takes over a command that a connection has just read, by returning true. Faults work this way. */
export type Interceptor = (client: Client, args: Bytes[]) => boolean;

function runHandler(client: Client, command: Command, args: Bytes[]): Reply {
  try {
    return command.run(client, args);
  } catch (error) {
    if (error instanceof ReplyError) return error;
    return new ReplyError(`ERR redis-double could not run '${command.name}': ${String(error)}`);
  }
}

/** Runs commands: checks, queuing, the handler, and what follows from it. */
export class Server extends ServerState {
  readonly commands = commandTable;
  interceptor?: Interceptor = undefined;
  private isInTurn = false;
  /** Under a spy on `Date.now`, expiry waits for a command that could tell. */
  private isSweepOwed = false;
  private readonly woken = new Set<Client>();
  private readonly unflushed: { flush(): void }[] = [];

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

  /** Redis writes once it has done the work in hand, and begins with the connection that it answered last. */
  flushAfterTurn(connection: { flush(): void }): void {
    this.unflushed.push(connection);
    if (!this.isInTurn) this.flushReplies();
  }

  /** Answers one command of a connected client. Only within a turn. */
  process(client: Client, args: Bytes[]): void {
    this.tick();
    client.activeAt = this.stamp;
    this.finish(client, this.dispatch(client, args));
    this.settle();
  }

  /** Checks a command, then queues or runs it. */
  dispatch(client: Client, args: Bytes[]): Reply {
    const command = this.commands.find(args);
    client.command = client.lastCommand = command;
    client.args = args;
    if (!command) return this.rejectUnknown(client, args);
    const refusal = refuse(client, command, args);
    if (refusal) return this.reject(client, refusal);
    if (this.pause && client.link && (this.pause.holdsReads || mayChangeData(client, command, args))) {
      this.pause.postpone(client, args);
      return BLOCKED;
    }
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
    const { command } = client;
    if (command?.name === 'exec') {
      client.endTransaction();
      const reason = error.message.replace(/^ERR /, '');
      return this.stats.countRefusal(command, new ReplyError(`EXECABORT Transaction discarded because of: ${reason}`));
    }
    if (client.transaction) client.transaction.hasFailed = true;
    return this.stats.countRefusal(command, error);
  }

  refuseNested(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
    const refusal = refuseNested(client, command, args);
    return refusal && this.stats.countRefusal(command, refusal);
  }

  execute(client: Client, command: Command, args: Bytes[]): Reply {
    if (this.observers.size > 0) for (const observe of this.observers) observe(client, command, args);
    if (this.monitors.size === 0) return this.run(client, command, args);
    // Monitors see a script before its commands, and any other command once it has run.
    const { feedMonitors } = require('../features/monitor') as typeof import('../features/monitor');
    if (command.has('skip_monitor')) feedMonitors(client, command, args);
    const reply = this.run(client, command, args);
    if (!command.has('skip_monitor')) feedMonitors(client, command, args);
    return reply;
  }

  resume(client: Client, command: Command, args: Bytes[]): void {
    const refusal = refuse(client, command, args);
    if (refusal) return this.finish(client, this.reject(client, refusal));
    this.current = client;
    const reply = this.run(client, command, args);
    this.current = undefined;
    this.finish(client, reply);
  }

  private rejectUnknown(client: Client, args: Bytes[]): Reply {
    if (!client.link || !HTTP_WORD.test(args[0])) return this.reject(client, unknownCommand(client, args));
    client.close();
    return NO_REPLY;
  }

  private run(client: Client, command: Command, args: Bytes[]): Reply {
    if (this.isSweepOwed && couldSeeExpiry(client, command, args)) {
      this.isSweepOwed = false;
      this.expiry.sweepIfDue();
    }
    const { executing, sleptMilliseconds } = this;
    const errorsBefore = this.stats.errorReplies;
    const startedAt = this.isTimed || command.isDebug ? hrtime.bigint() : undefined;
    client.command = command;
    client.args = args;
    this.executing = client;
    const reply = runHandler(client, command, args);
    this.executing = executing;
    if (reply === BLOCKED) return reply;

    this.stats.countCall(command, reply, errorsBefore);
    this.tracking?.noteReads(client.origin, command, args);
    if (startedAt !== undefined || this.isTimed) {
      const microseconds = startedAt === undefined ? 0 : Math.ceil(Number(hrtime.bigint() - startedAt) / 1000);
      const slept = Math.round((this.sleptMilliseconds - sleptMilliseconds) * 1000);
      (require('../features/slowlog/stopwatch') as typeof import('../features/slowlog/stopwatch')).recordDuration(
        client,
        command,
        args,
        microseconds + slept,
      );
    }
    return reply;
  }

  private finish(client: Client, reply: Reply): void {
    if (reply === BLOCKED) return;
    client.reply(reply);
    // CLIENT CACHING applies to the next command other than a CLIENT one, or to the next transaction.
    if (client.tracker && !client.transaction && client.command?.parent?.name !== 'client') {
      client.tracker.makesException = false;
    }
    if (client.closesAfterReply) client.close();
  }

  /** Reads the clock, and removes what has expired. */
  private tick(): void {
    const isSpied = this.readClock();
    if (this.pause?.isOver) this.pause.end();
    this.isSweepOwed = isSpied;
    if (!isSpied && this.expiry.sweepIfDue()) this.settle();
  }

  private settle(): void {
    if (!this.blocking.hasReadyKeys) return;
    // A long transaction may have outlasted the key that it wrote.
    this.readClock();
    this.blocking.serve();
  }

  private endTurn(): void {
    try {
      if (this.woken.size > 0) this.proceedWoken();
      this.ticks.runOverdue();
      if (this.woken.size > 0) this.proceedWoken();
      this.tracking?.flush();
      this.idleTimeout?.schedule();
      this.expiry.schedule();
    } finally {
      this.isInTurn = false;
      this.flushReplies();
    }
  }

  private flushReplies(): void {
    while (this.unflushed.length > 0 && !this.sleep) this.unflushed.pop()?.flush();
  }

  private proceedWoken(): void {
    for (const client of this.woken) {
      this.woken.delete(client);
      client.link?.proceed();
    }
  }
}
