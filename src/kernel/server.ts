import { Random } from '../data/random';
import type { Value } from '../data/value';
import type { Bytes, Reply, ReplyError } from '../protocol/reply';
import { Attachments, type AttachmentClass } from './attachments';
import { BLOCKED, Blocking } from './blocking';
import type { Client } from './client';
import { WAKING } from './commands/behaviours';
import type { Command } from './commands/command';
import type { CommandTable } from './commands/table';
import type { Config } from './config/definitions';
import { Settings } from './config/settings';
import { Database } from './database';
import { Call, Pipeline, type Around, type Source, type Stage } from './dispatch';
import { checkNameAndArity, enter, runHandler, UNKNOWN_COMMAND } from './execution';
import { Expiry } from './expiry';
import { History } from './history';
import { Keyspace } from './keyspace';
import type { Profile } from './module';
import { ModuleSet } from './module-set';
import type { Sleep } from './sleep';
import { Stats } from './stats';
import { Feed, Switchboard, type Switch } from './switchboard';
import { Clock, type Timer } from './time/clock';
import type { PreciseTime } from './time/microseconds';
import { Ticks } from './time/ticks';
import type { Lookup, Write } from './writes';

export interface Flushable {
  nextToFlush: Flushable | undefined;
  flush(): void;
}

/** The kernel, with the modules that its profile names. */
export class Server {
  modules: ModuleSet;
  commands: CommandTable;
  readonly settings: Settings;
  readonly attachments = new Attachments(this);

  /** The nodes of a deployment share one. */
  clock = new Clock();
  /** For what every command notes in passing, such as a key's last use: `now`, but never from a spy on `Date.now`. */
  stamp = this.clock.stamp();
  readonly startedAt = this.stamp;
  readonly ticks = new Ticks(this);
  sleep?: Sleep = undefined;
  /** The sum of all sleeps, which count in a command's duration. */
  sleptMilliseconds = 0;
  random = new Random();
  stats = new Stats();
  readonly history = new History();

  readonly databases: Database[] = [];
  readonly expiry = new Expiry(this);
  readonly blocking = new Blocking(this);
  readonly writes = new Feed<Write>();
  /** Told of each value other than a string, and each keyspace, that is put into a database, before `writes` reports it. */
  readonly arrivals = new Feed<Value | Keyspace>();
  readonly lookups = new Feed<Lookup>();
  /** Asked whether a client may use a key that its command has found by itself. */
  readonly keyGuards = new Switchboard<(client: Client, key: Bytes, access: 'read' | 'write') => boolean>();
  /** Told when the work in hand is done, with all that followed from it. */
  readonly turnEnds = new Feed<void>();
  /** How many changes the data has had; it only grows. */
  changes = 0;
  /** While set, no key goes by itself. */
  holdsWrites = false;

  readonly clients = new Map<number, Client>();
  nextClientId = 1;
  requiresAuthentication = false;
  /** The client whose command is being run; for a script's commands, the client that ran the script. */
  current?: Client = undefined;
  /** The client of the innermost command being run, which may be a script's. */
  executing?: Client = undefined;

  private readonly pipeline = new Pipeline(runHandler);
  private isInTurn = false;
  private readonly woken = new Set<Client>();
  /** The connection that was answered last, which leads to the others. */
  private unflushed?: Flushable = undefined;
  private knownNow?: number = undefined;
  private knownPreciseNow?: PreciseTime = undefined;
  private knownRunId?: string = undefined;

  constructor(public profile: Profile) {
    this.modules = ModuleSet.of(profile);
    this.commands = this.modules.commands;
    this.settings = new Settings(this);
    this.resizeDatabases();
    this.around('check', checkNameAndArity).set(true);
    this.around('enter', enter).set(true);
    this.attachments.all();
  }

  get config(): Config {
    return this.settings.values;
  }

  /** The time of the command being run. It stands still through a transaction or a script. */
  get now(): number {
    return (this.knownNow ??= this.clock.now());
  }

  get preciseNow(): PreciseTime {
    return (this.knownPreciseNow ??= this.clock.refine(this.now, 'time'));
  }

  /** Not from `random`, so that a client's INFO does not disturb a seeded run. */
  get runId(): string {
    return (this.knownRunId ??= new Random().hex(40));
  }

  /** A module's state in this server. */
  get<T>(type: AttachmentClass<T>): T {
    return this.attachments.get(type);
  }

  /** The one way to hook dispatch. A hook that is `onlyFor` one command, by its name, costs the others nothing. */
  around(stage: Stage, hook: Around, onlyFor?: string): Switch {
    return this.pipeline.add(stage, hook, onlyFor);
  }

  /** Runs an action from outside any command, then everything that follows from it. */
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

  /** False if a time is known to lie ahead, without asking a spy on `Date.now`. */
  mayHavePassed(at: number): boolean {
    return at <= (this.knownNow ?? Number.MAX_VALUE);
  }

  /** A spy on `Date.now` is not asked a second time for the command that sets the timer. */
  schedule(at: number, action: () => void, now = this.clock.isSpied ? this.now : this.clock.now()): Timer {
    return this.clock.schedule(at, () => this.turn(action), now);
  }

  /** Redis writes once it has done the work in hand, and begins with the connection that it answered last. */
  flushAfterTurn(connection: Flushable): void {
    connection.nextToFlush = this.unflushed;
    this.unflushed = connection;
    if (!this.isInTurn) this.flushReplies();
  }

  /** Has a client go on with its input once the work in hand is done. */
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
  process(client: Client, args: Bytes[], isRetry: boolean): void {
    this.tick();
    client.activeAt = this.stamp;
    this.finish(client, this.dispatch(client, args, isRetry));
    this.settle();
  }

  /** Takes a command that a client sent. An error is returned, not thrown. */
  dispatch(client: Client, args: Bytes[], isRetry = false): Reply {
    const command = this.commands.find(args);
    client.command = client.lastCommand = command;
    client.args = args;
    return this.call(client, command ?? UNKNOWN_COMMAND, args, 'sent', isRetry);
  }

  /** Takes a command through the stages of its source. */
  call(client: Client, command: Command, args: Bytes[], source: Source, isRetry = false): Reply {
    const call = new Call(client, command, args, source, this.pipeline.chainFor(source, command), isRetry);
    this.history.begin(call);
    let reply = call.proceed();
    if (this.profile.reviseReply && reply !== BLOCKED) reply = this.profile.reviseReply(reply, call);
    if (call.isRefused) this.stats.countRefusal(command === UNKNOWN_COMMAND ? undefined : command, reply as ReplyError);
    this.history.end(call, reply);
    return reply;
  }

  /** Runs a blocked client's command again, and sends the reply if there is one. */
  resume(client: Client, command: Command, args: Bytes[]): void {
    this.finish(client, this.call(client, command, args, WAKING.in(this)));
  }

  resizeDatabases(): void {
    const { databases, config } = this;
    while (databases.length < config.databases) databases.push(new Database(databases.length, this));
    databases.length = config.databases;
  }

  /** Empties some databases, or all. */
  flush(databases: readonly Database[] = this.databases): void {
    for (const db of databases) if (db.size > 0) db.load(new Keyspace());
    this.writes.emit({ kind: 'flush' });
  }

  /** Turns into another version, keeping its clients, settings and users. It must hold no keys. */
  become(profile: Profile): void {
    if (profile === this.profile) return;
    this.profile = profile;
    this.modules = ModuleSet.of(profile);
    this.commands = this.modules.commands;
    this.settings.rebase();
    this.attachments.rebase();
    this.resetStats();
  }

  /** Takes another server's version, settings and users, as the nodes of a deployment are set up alike. */
  adopt(model: Server): void {
    if (model === this) return;
    this.become(model.profile);
    this.settings.adopt(model.settings);
    for (const attachment of this.attachments.all()) attachment.adopt?.(model);
  }

  resetStats(): void {
    this.stats = new Stats();
    for (const attachment of this.attachments.all()) attachment.resetStats?.();
  }

  /** Back to how it started, but for its clients. */
  reset(): void {
    this.flush();
    this.clock.reset();
    this.readClock();
    this.expiry.isActive = true;
    this.settings.reset();
    this.history.clear();
    this.resetStats();
    for (const attachment of this.attachments.all()) attachment.reset?.();
  }

  /** Moves on to the present. A spy on `Date.now` is left until `now` is wanted; returns whether there is one. */
  private readClock(): boolean {
    const plain = this.clock.plainNow();
    const isSpied = plain === undefined && this.clock.isSpied;
    this.stamp = plain ?? this.clock.stamp();
    this.knownNow = isSpied ? undefined : this.stamp;
    this.knownPreciseNow = undefined;
    return isSpied;
  }

  /** Reads the clock, and removes what has expired. */
  private tick(): void {
    // A module that a seed or another server has loaded must hear the writes from here on.
    this.attachments.all();
    const isSpied = (this.expiry.isOwed = this.readClock());
    if (!isSpied && this.expiry.next <= this.stamp && this.expiry.sweepIfDue()) this.settle();
  }

  private finish(client: Client, reply: Reply): void {
    if (reply === BLOCKED) return;
    client.reply(reply);
    if (client.closesAfterReply) client.close();
  }

  private settle(): void {
    if (!this.blocking.hasReadyKeys || this.sleep) return;
    // A long transaction may have outlasted the key that it wrote.
    this.readClock();
    this.blocking.serve();
  }

  private endTurn(): void {
    try {
      if (this.woken.size > 0) this.proceedWoken();
      this.ticks.runOverdue();
      if (this.woken.size > 0) this.proceedWoken();
      this.turnEnds.emit();
      this.expiry.schedule();
    } finally {
      this.isInTurn = false;
      this.flushReplies();
    }
  }

  private flushReplies(): void {
    while (this.unflushed && !this.sleep) {
      const connection = this.unflushed;
      this.unflushed = connection.nextToFlush;
      connection.nextToFlush = undefined;
      connection.flush();
    }
  }

  private proceedWoken(): void {
    for (const client of this.woken) {
      this.woken.delete(client);
      client.link?.proceed();
    }
  }
}
