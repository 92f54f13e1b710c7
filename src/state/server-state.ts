import { Random } from '../data/random';
import type { Bytes, Reply, ReplyError } from '../protocol/reply';
import { Blocking } from './blocking';
import type { Client } from './client';
import { Clock, type Timer } from './clock';
import type { Command, CommandTable } from './command';
import { DEFAULT_CONFIG, type Config } from './config';
import { Database } from './database';
import { Expiry } from './expiry';
import type { Persistence, Topology } from './extensions';
import { Keyspace } from './keyspace';
import { PubSub } from './pubsub';
import { Scripts } from './scripts';
import { Stats } from './stats';

export type CommandObserver = (client: Client, command: Command, args: Bytes[]) => void;

/** Everything that commands act on. The abstract methods are how they reach dispatch, which lies above them. */
export abstract class ServerState {
  readonly clock = new Clock();
  /** The time of the command being run. It stands still through a transaction or a script. */
  now = this.clock.now();
  random = new Random();
  config: Config = { ...DEFAULT_CONFIG };
  /** As CONFIG GET shows them, the settings that have been given a value. */
  settings = new Map<string, Bytes>();
  stats = new Stats();
  scripts = new Scripts();
  /** How many changes the data has had; it only grows. */
  changes = 0;
  /** For a stand-in whose credentials are unknown: it takes any, and needs none, until it is given some. */
  acceptsAnyCredentials = false;
  persistence?: Persistence = undefined;
  topology?: Topology = undefined;

  readonly databases = Array.from({ length: DEFAULT_CONFIG.databases }, (_, id) => new Database(id, this));
  readonly expiry = new Expiry(this);
  readonly pubsub = new PubSub();
  readonly blocking = new Blocking(this);

  readonly clients = new Map<number, Client>();
  nextClientId = 1;
  /** The client whose command is being run; for a script's commands, the client that ran the script. */
  current?: Client = undefined;
  /** Told of each command as it starts, those in transactions and scripts too. */
  readonly observers = new Set<CommandObserver>();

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

  /** Whether anyone would notice a key expiring without sending a command. */
  get isExpiryObserved(): boolean {
    return this.config['notify-keyspace-events'] !== '' || this.blocking.observesExpiry;
  }

  get defaultUserHasPassword(): boolean {
    return this.config.requirepass !== '';
  }

  schedule(at: number, action: () => void): Timer {
    return this.clock.schedule(at, () => this.turn(action));
  }

  /** Empties some databases, or all. */
  flush(databases: readonly Database[] = this.databases): void {
    for (const db of databases) if (db.size > 0) db.load(new Keyspace());
  }

  /** Back to how it started, but for its clients. */
  reset(): void {
    this.flush();
    this.clock.reset();
    this.config = { ...DEFAULT_CONFIG };
    this.settings.clear();
    this.stats = new Stats();
    this.scripts = new Scripts();
    this.expiry.isActive = true;
  }
}
