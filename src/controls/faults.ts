import { isRegExp } from 'node:util/types';
import { commandTable } from '../profiles/redis-8.0';
import { globFilter } from '../data/glob';
import { fromText, toText } from '../protocol/bytes';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Server } from '../kernel/server';
import type { Client } from '../kernel/client';
import type { Command } from '../kernel/commands/command';
import { checkMilliseconds, checkOptions, misuse } from '../data/usage';

/** Which commands a fault strikes. */
export interface FaultTarget {
  /** A name such as `SET` or `CLIENT LIST`, or several. By default, all but MULTI and those that clients send on connecting. */
  command?: string | readonly string[];
  /** A glob as for KEYS, or a regular expression, that one of the command's keys must match. */
  key?: string | RegExp;
  /** How often it strikes. By default, until it is undone. */
  times?: number;
}

export interface Failure extends FaultTarget {
  /** The error reply, starting with its code: `READONLY no writes`. */
  error?: string | Error;
}

export interface Delay extends FaultTarget {
  ms: number;
}

export type Undo = () => void;

const TARGET_OPTIONS = ['command', 'key', 'times'];
const HANDSHAKE = ['auth', 'client', 'cluster', 'hello', 'info', 'quit', 'readonly', 'select'];
/** No outage refuses MULTI alone, which would let the commands behind it run outside their transaction. */
const SPARED = new Set([...HANDSHAKE, 'multi']);

const takesKeys = ({ definition, subcommands }: Command): boolean =>
  Boolean(definition.keys?.length || definition.findKeys) || [...(subcommands?.values() ?? [])].some(takesKeys);

function commandFilter({ command: names, key }: FaultTarget): (command: Command) => boolean {
  if (names === undefined) return (command) => !SPARED.has((command.parent ?? command).name);
  const named = [names].flat().map((name) => {
    const command = commandTable.named(String(name).replace(' ', '|'));
    if (!command) throw misuse(`there is no command ${JSON.stringify(name)}`);
    return command;
  });
  if (key !== undefined && !named.some(takesKeys))
    throw misuse(`key can never match, since ${JSON.stringify(names)} takes no keys; leave key out`);
  const commands = named.map(({ name }) => name);
  return (command) => commands.some((name) => name === command.name || name === command.parent?.name);
}

function keyFilter(pattern: string | RegExp): (key: Bytes) => boolean {
  if (typeof pattern === 'string') return globFilter(fromText(pattern));
  if (!isRegExp(pattern)) throw misuse('key must be a glob or a regular expression');
  return (key) => toText(key).search(pattern) >= 0;
}

/** Faults of one kind, the oldest first. */
class Rules<Effect> {
  private readonly rules = new Set<{
    effect: Effect;
    remaining: number;
    matches: (command: Command, args: Bytes[]) => boolean;
  }>();

  add({ command, key, times = Infinity }: FaultTarget, effect: Effect): Undo {
    if (times !== Infinity && !(Number.isInteger(times) && times >= 0))
      throw misuse('times must be a whole number, 0 or more');
    const isNamed = commandFilter({ command, key });
    const isKey = key === undefined ? undefined : keyFilter(key);
    const matches = (command: Command, args: Bytes[]): boolean =>
      isNamed(command) &&
      command.accepts(args.length) &&
      (!isKey || (command.locateKeys(args) ?? []).some(({ index }) => isKey(args[index])));
    const rule = { effect, remaining: times, matches };
    if (times > 0) this.rules.add(rule);
    return () => void this.rules.delete(rule);
  }

  /** The effect of the first rule that matches, which is used up once. */
  strike(command: Command, args: Bytes[]): Effect | undefined {
    for (const rule of this.rules) {
      if (!rule.matches(command, args)) continue;
      if (--rule.remaining === 0) this.rules.delete(rule);
      return rule.effect;
    }
    return undefined;
  }
}

export class Faults {
  private readonly failures = new Rules<Bytes>();
  private readonly delays = new Rules<number>();
  private readonly losses = new Rules<true>();
  /** Each runs a command that is being delayed. */
  private readonly postponed = new Set<() => void>();

  fail(failure: Failure): Undo {
    checkOptions('fail', failure, [...TARGET_OPTIONS, 'error']);
    const { error = 'ERR failure injected by redis-double' } = failure;
    const message = typeof error === 'string' ? error : error?.message;
    if (!message) throw misuse("error must be an error reply's text, such as 'READONLY no writes'");
    return this.failures.add(failure, fromText(message));
  }

  delay(delay: Delay): Undo {
    checkOptions('delay', delay, [...TARGET_OPTIONS, 'ms']);
    return this.delays.add(delay, checkMilliseconds('ms', delay.ms));
  }

  loseReply(target: FaultTarget): Undo {
    checkOptions('loseReply', target, TARGET_OPTIONS);
    return this.losses.add(target, true);
  }

  errorFor(command: Command, args: Bytes[]): ReplyError | undefined {
    const message = this.failures.strike(command, args);
    return message === undefined ? undefined : new ReplyError(message);
  }

  /** A queued command has not run yet, so it is its EXEC whose reply is lost. */
  losesReply({ transaction }: Client, command: Command, args: Bytes[]): boolean {
    if (transaction && command.name !== 'exec') return false;
    return [{ command, args }, ...(transaction?.queue ?? [])].some((call) =>
      this.losses.strike(call.command, call.args),
    );
  }

  /** Returns whether it took the command over. The client's later commands wait, which keeps replies in order. */
  postpone(server: Server, client: Client, args: Bytes[]): boolean {
    const command = server.commands.find(args);
    const milliseconds = command && this.delays.strike(command, args);
    if (!milliseconds) return false;
    const release = client.hold();
    const run = (): void =>
      server.turn(() => {
        timer.cancel();
        this.postponed.delete(run);
        if (!client.isClosed) server.process(client, args);
        release();
      });
    const now = server.clock.now();
    const timer = server.clock.schedule(now + milliseconds, run, now);
    this.postponed.add(run);
    return true;
  }

  /** Runs at once whatever is being delayed. */
  hurry(): void {
    for (const run of [...this.postponed]) run();
  }
}
