import { isRegExp } from 'node:util/types';
import { globFilter } from '../data/glob';
import { checkMilliseconds, checkOptions, misuse } from '../data/usage';
import { transactionOf, Transactions } from '../features/transactions/transactions';
import { BLOCKED } from '../kernel/blocking';
import type { Command } from '../kernel/commands/command';
import type { CommandTable } from '../kernel/commands/table';
import type { Note } from '../kernel/history';
import type { Server } from '../kernel/server';
import type { Call } from '../kernel/dispatch';
import type { Deployment } from '../network/deployment';
import type { FaultName } from '../network/history-shapes';
import { fromText, toText } from '../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../protocol/reply';
import { replierOf, type StubFunction, type StubReply } from './stubs';

/** Which commands a fault or a stub applies to. */
export interface FaultTarget {
  /** A name such as `SET` or `CLIENT LIST`, or several. By default, all but MULTI and those that clients send on connecting. */
  command?: string | readonly string[];
  /** A glob as for KEYS, or a regular expression, that one of the command's keys must match. */
  key?: string | RegExp;
  /** How many commands it applies to. By default there is no limit. */
  times?: number;
}

export interface Failure extends FaultTarget {
  /** The error reply, starting with its code: `READONLY no writes`. */
  error?: string | Error;
}

export interface Delay extends FaultTarget {
  ms: number;
}

/** Removes a fault or a stub. */
export interface Undo {
  (): void;
  /** How many commands it has applied to so far. */
  readonly hits: number;
}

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

export interface Rule {
  hits: number;
  undo(): void;
}

type Sent = Pick<Call, 'command' | 'args'>;

/** Faults of one kind, the oldest first. An effect that gives undefined lets the command pass. */
class Rules<Outcome> {
  private readonly rules = new Set<(sent: Sent) => Outcome | undefined>();

  constructor(
    private readonly server: Server,
    private readonly name: FaultName,
  ) {}

  add({ command, key, times = Infinity }: FaultTarget, effect: (args: Bytes[]) => Outcome | undefined): Rule {
    if (times !== Infinity && !(Number.isInteger(times) && times >= 0))
      throw misuse('times must be a whole number, 0 or more');
    const isNamed = commandFilter(this.server.commands, { command, key });
    const isKey = key === undefined ? undefined : keyFilter(key);
    const matches = ({ command, args }: Sent): boolean =>
      isNamed(command) &&
      command.accepts(args.length) &&
      (!isKey || (command.locateKeys(args) ?? []).some(({ index }) => isKey(args[index])));
    const rule: Rule = { hits: 0, undo: () => void this.rules.delete(apply) };
    const apply = (sent: Sent): Outcome | undefined => {
      const outcome = matches(sent) ? effect(sent.args) : undefined;
      if (outcome !== undefined && ++rule.hits === times) rule.undo();
      return outcome;
    };
    if (times > 0) this.rules.add(apply);
    return rule;
  }

  /** The outcome of the first rule that applies, which the history notes on the client's latest command. */
  apply(call: Call, sent: Sent = call): Outcome | undefined {
    for (const rule of this.rules) {
      const outcome = rule(sent);
      if (outcome === undefined) continue;
      const note = call.client.note as Note;
      if (!note.faults?.includes(this.name)) (note.faults ??= []).push(this.name);
      return outcome;
    }
    return undefined;
  }
}

class Faults {
  private readonly failures: Rules<Bytes>;
  private readonly delays: Rules<number>;
  private readonly losses: Rules<true>;
  private readonly stubs: Rules<Reply>;
  /** Each runs a command that is being delayed. */
  private readonly postponed = new Set<() => void>();

  constructor(server: Server) {
    this.failures = new Rules(server, 'fail');
    this.delays = new Rules(server, 'delay');
    this.losses = new Rules(server, 'loseReply');
    this.stubs = new Rules(server, 'stub');
  }

  fail(failure: Failure): Rule {
    checkOptions('fail', failure, [...TARGET_OPTIONS, 'error']);
    const { error = 'ERR failure injected by redis-double' } = failure;
    const message = typeof error === 'string' ? error : error?.message;
    if (!message) throw misuse("error must be an error reply's text, such as 'READONLY no writes'");
    return this.failures.add(failure, () => fromText(message));
  }

  delay(delay: Delay): Rule {
    checkOptions('delay', delay, [...TARGET_OPTIONS, 'ms']);
    const milliseconds = checkMilliseconds('ms', delay.ms);
    return this.delays.add(delay, () => milliseconds);
  }

  loseReply(target: FaultTarget): Rule {
    checkOptions('loseReply', target, TARGET_OPTIONS);
    return this.losses.add(target, () => true);
  }

  stub(target: FaultTarget, reply: StubReply | StubFunction): Rule {
    checkOptions('stub', target, TARGET_OPTIONS);
    return this.stubs.add(target, replierOf(reply));
  }

  /** A stub stands where the handler does: behind ACLs and redirections, and for a queued command within EXEC. */
  answer(call: Call): Reply {
    const { client, command, source } = call;
    if (!client.origin.link || source === 'resumed' || source === 'served') return call.proceed();
    const { current } = client.server;
    const reply = this.stubs.apply(call);
    // The stub's function may have used `server.call`.
    client.server.current = current;
    if (reply === undefined) return call.proceed();
    if (command.name === 'exec' || command.name === 'discard') client.server.get(Transactions).release(client);
    return reply;
  }

  /** A transaction's commands meet the faults as they are queued, and `server.call` never does. */
  inject(call: Call): Reply {
    const { client } = call;
    if (!client.origin.link) return call.proceed();
    const isSent = call.source === 'sent';
    if (isSent && !call.isRetry && this.postpone(call)) return BLOCKED;
    const message = this.failures.apply(call);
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
    return [call, ...(transaction?.queue ?? [])].some((each) => this.losses.apply(call, each));
  }

  /** Returns whether it did. The client's later commands wait too, which keeps replies in order. */
  private postpone(call: Call): boolean {
    const milliseconds = this.delays.apply(call);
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
  const unhooks = [
    deployment.around('inject', (call) => faults.inject(call)),
    deployment.around('measure', (call) => faults.answer(call)),
  ];
  active.set(deployment, faults);
  deployment.beforeReset(() => {
    active.delete(deployment);
    for (const unhook of unhooks) unhook();
    // Delayed commands run first, so that none writes into the next test.
    faults.hurry();
  });
  return faults;
}
