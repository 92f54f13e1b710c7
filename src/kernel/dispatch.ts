import type { Bytes, Reply, ReplyError } from '../protocol/reply';
import type { Client } from './client';
import type { Command, CommandFlag } from './commands/command';
import { Switchboard, type Switch } from './switchboard';

const ADMISSION = ['protect', 'authenticate', 'context', 'authorize', 'route', 'memory', 'durability', 'mode'] as const;

/**
 * The stages that a command passes on its way to its handler, by where it comes from. Their order decides which
 * error wins when several apply.
 */
const STAGES = {
  /** From a connection, or from `server.call`. */
  sent: ['receive', 'check', 'inject', ...ADMISSION, 'pause', 'queue', 'enter', 'observe', 'measure'],
  /** A blocked command whose key is ready. */
  resumed: ['receive', ...ADMISSION, 'enter', 'measure'],
  /** The same, in a version that does not check it again. */
  served: ['receive', 'enter', 'measure'],
  /** From a transaction's queue. */
  queued: ['authorize', 'route', 'observe', 'measure'],
  script: ['inject', 'authorize', 'durability', 'memory', 'route', 'observe', 'measure'],
} as const;

export type Source = keyof typeof STAGES;
export type Stage = (typeof STAGES)[Source][number];

/** Surrounds a command. It returns `call.proceed()`, `call.refuse(error)` or a reply of its own. */
export type Around = (call: Call) => Reply;

/** One command on its way through the stages. */
export class Call {
  /** Whether it was turned away before it could run or be queued. */
  isRefused = false;
  private passed = 0;

  constructor(
    readonly client: Client,
    readonly command: Command,
    readonly args: Bytes[],
    readonly source: Source,
    private readonly chain: readonly Around[],
    /** Whether it was postponed, and now comes through the stages again. */
    readonly isRetry: boolean,
  ) {}

  proceed(): Reply {
    return this.chain[this.passed++](this);
  }

  refuse(error: ReplyError): ReplyError {
    this.isRefused = true;
    return error;
  }

  /** For a hook that only checks. */
  proceedUnless(refusal: ReplyError | undefined): Reply {
    return refusal ? this.refuse(refusal) : this.proceed();
  }

  /** Keeps this command and the client's later ones waiting until the returned function is called. Reply BLOCKED. */
  postpone(): () => void {
    this.client.postponed = this.args;
    return this.client.hold();
  }

  has(flag: CommandFlag): boolean {
    return this.command.flagsOf(this.client, this.args).includes(flag);
  }

  get mayChangeData(): boolean {
    return this.has('write') || this.has('may_replicate');
  }
}

interface Hook {
  readonly stage: Stage;
  readonly around: Around;
  readonly onlyFor: string | undefined;
}

type Chains = Record<Source, readonly Around[] | undefined>;

const noChains = (): Chains => ({
  sent: undefined,
  resumed: undefined,
  served: undefined,
  queued: undefined,
  script: undefined,
});

/** A server's hooks, in order for each source. Within a stage, the one added first is outermost. */
export class Pipeline {
  private readonly hooks = new Switchboard<Hook>();
  private common = noChains();
  /** For the few commands that have hooks of their own, by name. */
  private readonly special = new Map<string, Chains>();
  private builtFrom = this.hooks.active;

  constructor(private readonly run: Around) {}

  add(stage: Stage, around: Around, onlyFor?: string): Switch {
    return this.hooks.add({ stage, around, onlyFor });
  }

  chainFor(source: Source, { name }: Command): readonly Around[] {
    if (this.builtFrom !== this.hooks.active) this.forget();
    return ((this.special.get(name) ?? this.common)[source] ??= this.build(source, name));
  }

  private forget(): void {
    this.builtFrom = this.hooks.active;
    this.common = noChains();
    this.special.clear();
    for (const { onlyFor } of this.builtFrom) if (onlyFor !== undefined) this.special.set(onlyFor, noChains());
  }

  private build(source: Source, name: string): Around[] {
    const hooks = this.builtFrom.filter(({ onlyFor = name }) => onlyFor === name);
    const chain: Around[] = [];
    for (const stage of STAGES[source]) for (const hook of hooks) if (hook.stage === stage) chain.push(hook.around);
    return [...chain, this.run];
  }
}
