import { checkMilliseconds, checkOptions, misuse } from '../data/usage';
import { transactionOf, Transactions } from '../features/transactions/transactions';
import { BLOCKED } from '../kernel/blocking';
import type { Call } from '../kernel/dispatch';
import type { Server } from '../kernel/server';
import type { Deployment } from '../network/deployment';
import { fromText } from '../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../protocol/reply';
import { Rules, TARGET_OPTIONS, type FaultTarget, type Rule } from './fault-rules';
import { replierOf, type StubFunction, type StubReply } from './stubs';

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
