import { Random } from '../data/random';
import type { Bytes, Reply, ReplyError } from '../protocol/reply';
import { Users } from '../features/acl/users';
import { Blocking } from './blocking';
import type { Client } from './client';
import { Clock, type Timer } from './time/clock';
import type { Command, CommandTable } from './commands/command';
import { DEFAULT_CONFIG, type Config } from './config/definitions';
import { Database } from './database';
import { Expiry } from './expiry';
import type { Persistence, Topology } from '../features/replication/topology';
import type { Frequencies } from '../features/eviction/frequencies';
import type { IdleTimeout } from '../features/connection/idle';
import { Keyspace } from './keyspace';
import type { MemoryLimit } from '../features/eviction/limit';
import type { PreciseTime } from './time/microseconds';
import type { Pause } from '../features/pause/pause';
import { PubSub } from '../features/pubsub/pubsub';
import { Scripts } from '../features/scripting/scripts';
import type { Sleep } from './sleep';
import { Stats } from './stats';
import { Ticks } from './time/ticks';
import type { Timings } from '../features/slowlog/samples';
import type { Tracking } from '../features/tracking/tracking';

export type CommandObserver = (client: Client, command: Command, args: Bytes[]) => void;

/** Everything that commands act on. The abstract methods are how they reach dispatch, which lies above them. */
export abstract class ServerState {
  readonly clock = new Clock();
  /** For what every command notes in passing, such as a key's last use: `now`, but never from a spy on `Date.now`. */
  stamp = this.clock.stamp();
  readonly startedAt = this.stamp;
  private knownNow?: number = undefined;
  private knownPreciseNow?: PreciseTime = undefined;
  random = new Random();
  config: Config = { ...DEFAULT_CONFIG };
  /** As CONFIG GET shows them, the settings that have been given a value. */
  settings = new Map<string, Bytes>();
  stats = new Stats();
  scripts = new Scripts();
  users = new Users();
  /** How many changes the data has had; it only grows. */
  changes = 0;
  /** For a stand-in whose credentials are unknown: it takes any, and needs none, until it is given some. */
  acceptsAnyCredentials = false;
  persistence?: Persistence = undefined;
  topology?: Topology = undefined;

  // Each of these exists only once its feature is used, so that other commands pay nothing for it.
  tracking?: Tracking = undefined;
  pause?: Pause = undefined;
  sleep?: Sleep = undefined;
  memoryLimit?: MemoryLimit = undefined;
  frequencies?: Frequencies = undefined;
  idleTimeout?: IdleTimeout = undefined;
  timings?: Timings = undefined;
  /** Whether commands are timed, which starts when a threshold of SLOWLOG or LATENCY is set. */
  isTimed = false;
  /** The sum of all DEBUG SLEEPs, which count in a command's duration. */
  sleptMilliseconds = 0;

  readonly databases = Array.from({ length: DEFAULT_CONFIG.databases }, (_, id) => new Database(id, this));
  readonly expiry = new Expiry(this);
  readonly pubsub = new PubSub(this);
  readonly blocking = new Blocking(this);
  readonly ticks = new Ticks(this);

  readonly clients = new Map<number, Client>();
  nextClientId = 1;
  /** The client whose command is being run; for a script's commands, the client that ran the script. */
  current?: Client = undefined;
  /** The client of the innermost command being run, which may be a script's. */
  executing?: Client = undefined;
  readonly monitors = new Set<Client>();
  /** Told of each command as it starts, those in transactions and scripts too. */
  readonly observers = new Set<CommandObserver>();

  private readonly startUpActions: (() => void)[] = [];
  private knownRunId?: string = undefined;

  abstract readonly commands: CommandTable;

  /** Why a client may not run a command that a transaction or script is about to, if it may not. */
  abstract refuseNested(client: Client, command: Command, args: Bytes[]): ReplyError | undefined;

  /** Runs a command that has passed its checks. An error is returned, not thrown. */
  abstract execute(client: Client, command: Command, args: Bytes[]): Reply;

  /** Runs a blocked client's command again, and sends the reply if there is one. */
  abstract resume(client: Client, command: Command, args: Bytes[]): void;

  /** Has a client go on with its input once the work in hand is done. */
  abstract wake(client: Client): void;

  /** Runs an action from outside any command, then everything that follows from it. */
  abstract turn<T>(action: () => T): T;

  /** The time of the command being run. It stands still through a transaction or a script. */
  get now(): number {
    return (this.knownNow ??= this.clock.now());
  }

  get preciseNow(): PreciseTime {
    return (this.knownPreciseNow ??= this.clock.refine(this.now, 'time'));
  }

  /** False if a time is known to lie ahead, without asking a spy on `Date.now`. */
  mayHavePassed(at: number): boolean {
    return at <= (this.knownNow ?? Number.MAX_VALUE);
  }

  /** Whether anyone would notice a key expiring without sending a command. */
  get isExpiryObserved(): boolean {
    const isTracked = this.tracking !== undefined && this.tracking.clients.size > 0;
    return isTracked || this.config['notify-keyspace-events'] !== '' || this.blocking.observesExpiry;
  }

  get defaultUserHasPassword(): boolean {
    return !this.users.default.takesAnyPassword;
  }

  /** Not from `random`, so that a client's INFO does not disturb a seeded run. */
  get runId(): string {
    return (this.knownRunId ??= new Random().hex(40));
  }

  /** Runs an action now and again after each reset, as it is part of how the server starts. */
  atStartUp(action: () => void): void {
    action();
    this.startUpActions.push(action);
  }

  /** Takes another server's settings and users, as the nodes of a deployment are set up alike. */
  adoptSettings(model: ServerState): void {
    if (model === this) return;
    this.acceptsAnyCredentials = model.acceptsAnyCredentials;
    this.config = { ...model.config, port: this.config.port };
    this.settings = new Map(model.settings);
    for (const name of this.settings.keys()) {
      (require('./config-effects') as typeof import('./config-effects')).applyEffect(this, name);
    }
    for (const user of model.users.byName.values()) this.users.put(user);
  }

  /** A spy on `Date.now` is not asked a second time for the command that sets the timer. */
  schedule(at: number, action: () => void, now = this.clock.isSpied ? this.now : this.clock.now()): Timer {
    return this.clock.schedule(at, () => this.turn(action), now);
  }

  /** Moves on to the present. A spy on `Date.now` is left until `now` is wanted; returns whether there is one. */
  protected readClock(): boolean {
    const { isSpied } = this.clock;
    this.stamp = this.clock.stamp();
    this.knownNow = isSpied ? undefined : this.stamp;
    this.knownPreciseNow = undefined;
    return isSpied;
  }

  /** Empties some databases, or all. */
  flush(databases: readonly Database[] = this.databases): void {
    for (const db of databases) if (db.size > 0) db.load(new Keyspace());
    this.tracking?.invalidateAll();
  }

  /** Back to how it started, but for its clients. */
  reset(): void {
    this.flush();
    this.clock.reset();
    this.readClock();
    this.config = { ...DEFAULT_CONFIG };
    this.settings.clear();
    this.stats = new Stats();
    this.scripts = new Scripts();
    this.users = new Users();
    this.expiry.isActive = true;
    this.isTimed = false;
    this.pause?.end();
    this.idleTimeout?.cancel();
    this.memoryLimit = this.frequencies = this.idleTimeout = this.timings = undefined;
    for (const action of this.startUpActions) action();
    for (const client of this.clients.values()) {
      client.user = this.users.default;
      client.isAuthenticated = true;
    }
  }
}
