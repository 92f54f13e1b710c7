import { createHash } from 'node:crypto';
import type { Bytes } from '../../protocol/reply';
import type { User, Users } from './users';

export const hashPassword = (password: Bytes): string => createHash('sha256').update(password, 'latin1').digest('hex');

export const hasPassword = (user: User, password: Bytes): boolean => user.passwords.includes(hashPassword(password));

/** What `requirepass` does. The empty password lifts the requirement. */
export function requirePassword(users: Users, password: Bytes): void {
  users.default.takesAnyPassword = password === '';
  users.default.passwords = password === '' ? [] : [hashPassword(password)];
  users.hasCredentials ||= password !== '';
}
