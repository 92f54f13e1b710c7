import { isRegExp } from 'node:util/types';
import { globFilter } from '../data/glob';
import { checkMilliseconds, checkOptions, misuse } from '../data/usage';
import { transactionOf } from '../features/transactions/transactions';
import { BLOCKED } from '../kernel/blocking';
import type { Command } from '../kernel/commands/command';
import type { CommandTable } from '../kernel/commands/table';
import type { Server } from '../kernel/server';
import type { Call } from '../kernel/dispatch';
import type { Deployment } from '../network/deployment';
import { fromText, toText } from '../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../protocol/reply';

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

function commandFilter(table: CommandTable, { command: names, key }: FaultTarget): (command: Command) => boolean {
  if (names === undefined) return (command) => !SPARED.has((command.parent ?? command).name);
  const named = [names].flat().map((name) => {
    const command = table.named(String(name).replace(' ', '|'));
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

  constructor(private readonly server: Server) {}

  add({ command, key, times = Infinity }: FaultTarget, effect: Effect): Undo {
    if (times !== Infinity && !(Number.isInteger(times) && times >= 0))
      throw misuse('times must be a whole number, 0 or more');
    const isNamed = commandFilter(this.server.commands, { command, key });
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
  strike({ command, args }: Pick<Call, 'command' | 'args'>): Effect | undefined {
    for (const rule of this.rules) {
      if (!rule.matches(command, args)) continue;
      if (--rule.remaining === 0) this.rules.delete(rule);
      return rule.effect;
    }
    return undefined;
  }
}

class Faults {
  private readonly failures: Rules<Bytes>;
  private readonly delays: Rules<number>;
  private readonly losses: Rules<true>;
  /** Each runs a command that is being delayed. */
  private readonly postponed = new Set<() => void>();

  constructor(server: Server) {
    this.failures = new Rules(server);
    this.delays = new Rules(server);
    this.losses = new Rules(server);
  }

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

  /** A transaction's commands meet the faults as they are queued, and `server.call` never does. */
  inject(call: Call): Reply {
    const { client } = call;
    if (!client.origin.link) return call.proceed();
    const isSent = call.source === 'sent';
    if (isSent && !call.isRetry && this.postpone(call)) return BLOCKED;
    const message = this.failures.strike(call);
    if (message !== undefined) return call.refuse(new ReplyError(message));
    // The connection drops in place of the reply, which a blocking command may give much later.
    if (isSent && this.losesReply(call)) client.reply = () => client.close();
    return call.proceed();
  }

  /** Runs at once whatever is being delayed. */
  hurry(): void {
    for (const run of [...this.postponed]) run();
  }

  /** A queued command has not run yet, so it is its EXEC whose reply is lost. */
  private losesReply(call: Call): boolean {
    const transaction = transactionOf(call.client);
    if (transaction && call.command.name !== 'exec') return false;
    return [call, ...(transaction?.queue ?? [])].some((each) => this.losses.strike(each));
  }

  /** Returns whether it did. The client's later commands wait too, which keeps replies in order. */
  private postpone(call: Call): boolean {
    const milliseconds = this.delays.strike(call);
    if (!milliseconds) return false;
    const { server } = call.client;
    const release = call.postpone();
    const run = (): void => {
      timer.cancel();
      this.postponed.delete(run);
      release();
    };
    const now = server.clock.now();
    const timer = server.clock.schedule(now + milliseconds, run, now);
    this.postponed.add(run);
    return true;
  }
}

const active = new WeakMap<Deployment, Faults>();

/** They last until the next reset. */
export function faultsOf(deployment: Deployment): Faults {
  const known = active.get(deployment);
  if (known) return known;
  const faults = new Faults(deployment.layout.masters[0].server);
  const unhook = deployment.around('inject', (call) => faults.inject(call));
  active.set(deployment, faults);
  deployment.beforeReset(() => {
    active.delete(deployment);
    unhook();
    // Delayed commands run first, so that none writes into the next test.
    faults.hurry();
  });
  return faults;
}
