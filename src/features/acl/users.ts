import type { Bytes } from '../../protocol/reply';
import type { Permissions } from './permissions';

export class User {
  isEnabled = false;
  takesAnyPassword = false;
  sanitizesPayloads = true;
  /** As SHA-256 in hexadecimal. */
  passwords: readonly string[] = [];
  /** Absent on a user who may do everything. */
  permissions?: Permissions = undefined;

  constructor(readonly name: Bytes) {}
}

export interface AclLogEntry {
  readonly id: number;
  readonly reason: 'auth' | 'command' | 'key' | 'channel';
  readonly context: 'toplevel' | 'multi' | 'lua';
  readonly object: Bytes;
  readonly username: Bytes;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly count: number;
  readonly clientInfo: Bytes;
}

export class Users {
  readonly default = new User('default');
  readonly byName = new Map<Bytes, User>().set('default', this.default);
  /** Whether any user has ever been given a password. */
  hasCredentials = false;
  /** The newest first. */
  log: AclLogEntry[] = [];
  nextLogId = 0;

  constructor() {
    this.default.isEnabled = true;
    this.default.takesAnyPassword = true;
  }

  /** Connected clients hold their user, so one that exists is changed in place. */
  put(model: User): User {
    const user = Object.assign(this.byName.get(model.name) ?? new User(model.name), model);
    this.byName.set(user.name, user);
    this.hasCredentials ||= user.passwords.length > 0;
    return user;
  }

  get requiresAuthentication(): boolean {
    return !this.default.takesAnyPassword || !this.default.isEnabled;
  }
}
