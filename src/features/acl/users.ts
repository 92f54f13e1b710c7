import { sha256 } from '../../data/digest';
import type { Client } from '../../kernel/client';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Bytes } from '../../protocol/reply';
import type { Permissions } from './permissions';
import { READ, WRITE } from './selector';

export class User {
  isEnabled = false;
  takesAnyPassword = false;
  /** Undefined until a rule says. */
  sanitizesPayloads?: boolean = undefined;
  /** As SHA-256 in hexadecimal. */
  passwords: readonly string[] = [];
  /** Absent on a user who may do everything. */
  permissions?: Permissions = undefined;

  constructor(readonly name: Bytes) {}
}

export interface AclLogEntry {
  readonly id: number;
  readonly reason: 'auth' | 'database' | 'command' | 'key' | 'channel';
  readonly context: 'toplevel' | 'multi' | 'lua';
  readonly object: Bytes;
  readonly username: Bytes;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly count: number;
  readonly clientInfo: Bytes;
}

const noDenials = (): Record<AclLogEntry['reason'], number> => ({
  auth: 0,
  database: 0,
  command: 0,
  key: 0,
  channel: 0,
});

/** A server's users, and which of them each client is. */
export class Users implements Attachment {
  default = new User('default');
  readonly byName = new Map<Bytes, User>();
  /** For a stand-in whose credentials are unknown: it takes any, and needs none, until it is given some. */
  standsIn = false;
  /** The newest first. */
  log: AclLogEntry[] = [];
  nextLogId = 0;
  denied = noDenials();
  /** Whether any user has ever been given a password. */
  private hasCredentials = false;
  /** A client that is not here is the default user. */
  private readonly sessions = new Map<Client, User>();
  private readonly keyGuard: Switch;
  private atStartUp: readonly User[] = [];

  constructor(
    private readonly server: Server,
    private readonly authentication: Switch,
    private readonly authorization: Switch,
  ) {
    this.keyGuard = server.keyGuards.add(allowsKey);
    this.reset();
  }

  get takesAnyCredentials(): boolean {
    return this.standsIn && !this.hasCredentials;
  }

  of(client: Client): User {
    return this.sessions.get(client.origin) ?? this.default;
  }

  logIn(client: Client, user: User): void {
    this.sessions.set(client, user);
    client.isAuthenticated = true;
  }

  /** Connected clients hold their user, so one that exists is changed in place. */
  put(model: User): User {
    const user = Object.assign(this.byName.get(model.name) ?? new User(model.name), model);
    this.byName.set(user.name, user);
    this.hasCredentials ||= user.passwords.length > 0;
    if (user.permissions) this.checkPermissions(true);
    this.server.requiresAuthentication = !this.default.takesAnyPassword || !this.default.isEnabled;
    this.authentication.set(this.server.requiresAuthentication);
    return user;
  }

  /** Adds a user now, and again after each reset. */
  start(model: User): void {
    this.atStartUp = [...this.atStartUp, model];
    this.put(model);
  }

  /** What `requirepass` does. The empty password lifts the requirement. */
  requirePassword(password: Bytes): void {
    this.default.takesAnyPassword = password === '';
    this.default.passwords = password === '' ? [] : [sha256(password)];
    this.put(this.default);
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'stats') return undefined;
    const { auth, command, key, channel } = this.denied;
    return {
      acl_access_denied_auth: auth,
      acl_access_denied_cmd: command,
      acl_access_denied_key: key,
      acl_access_denied_channel: channel,
    };
  }

  release(client: Client): void {
    this.sessions.delete(client);
  }

  adopt(model: Server): void {
    const users = model.get(Users);
    this.standsIn = users.standsIn;
    this.atStartUp = users.atStartUp;
    for (const user of users.byName.values()) this.put(user);
  }

  resetStats(): void {
    this.denied = noDenials();
  }

  reset(): void {
    this.default = new User('default');
    this.default.isEnabled = true;
    this.byName.clear();
    this.byName.set('default', this.default);
    this.sessions.clear();
    this.hasCredentials = false;
    this.log = [];
    this.nextLogId = 0;
    this.checkPermissions(false);
    this.requirePassword(this.server.config.requirepass);
    for (const user of this.atStartUp) this.put(user);
    for (const client of this.server.clients.values()) client.isAuthenticated = true;
  }

  private checkPermissions(isOn: boolean): void {
    this.authorization.set(isOn);
    this.keyGuard.set(isOn);
  }
}

export const userOf = (client: Client): User => client.server.get(Users).of(client);

/** Undefined if it may do everything, as `server.call` always may. */
export const permissionsOf = (client: Client): Permissions | undefined =>
  client.origin.link && userOf(client).permissions;

const allowsKey = (client: Client, key: Bytes, access: 'read' | 'write'): boolean =>
  permissionsOf(client)?.selectors.some((one) => one.allowsKey(key, access === 'read' ? READ : WRITE)) ?? true;
