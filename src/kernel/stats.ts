import { ReplyError, type Bytes, type Reply } from '../protocol/reply';
import type { Command } from './commands/command';

/** Scripts can make up error codes without end, so only so many are told apart. */
const MAX_ERROR_CODES = 128;
const ERROR_CODE = /^([^ ]{0,31}) /;

export class CommandStats {
  calls = 0;
  rejected = 0;
  failed = 0;
  microseconds = 0;
  /** How many timed calls took up to 2^index microseconds. */
  histogram?: number[] = undefined;
}

/** The counters behind INFO. */
export class Stats {
  connectionsReceived = 0;
  connectionsRejected = 0;
  queryBufferDisconnections = 0;
  commandsProcessed = 0;
  keyspaceHits = 0;
  keyspaceMisses = 0;
  expiredKeys = 0;
  expiredFields = 0;
  /** Of those two, the ones that went without anybody asking for them. */
  sweptKeys = 0;
  sweptFields = 0;
  errorReplies = 0;
  readonly commands = new Map<Command, CommandStats>();
  readonly errors = new Map<Bytes, number>();
  private lastError = '';

  of(command: Command): CommandStats {
    let stats = this.commands.get(command);
    if (!stats) this.commands.set(command, (stats = new CommandStats()));
    return stats;
  }

  /** `errorsBefore` is `errorReplies` as the command began: a script that passes a command's error on adds none. */
  countCall(command: Command, reply: Reply, errorsBefore = this.errorReplies): void {
    const stats = this.of(command);
    stats.calls++;
    this.commandsProcessed++;
    if (!(reply instanceof ReplyError)) return;
    stats.failed++;
    if (this.errorReplies <= errorsBefore || !reply.message.startsWith(this.lastError)) this.countError(reply);
  }

  countRefusal(command: Command | undefined, error: ReplyError): ReplyError {
    if (command) this.of(command).rejected++;
    return this.countError(error);
  }

  private countError(error: ReplyError): ReplyError {
    this.errorReplies++;
    this.lastError = error.message;
    const code = ERROR_CODE.exec(error.message)?.[1] ?? 'ERR';
    const count = this.errors.get(code) ?? 0;
    if (count > 0 || this.errors.size < MAX_ERROR_CODES) this.errors.set(code, count + 1);
    return error;
  }
}
