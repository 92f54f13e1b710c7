import { sha256 } from '../../data/digest';
import { Users } from '../../features/acl/users';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import type { RestRequest } from './messages';
import { parseTarget } from './target';

/** Decides whether a request's token opens a server. */
export type Admits = (token: Bytes | undefined, server: Server) => boolean;

export const tokenOf = ({ headers, target }: Omit<RestRequest, 'body'>): Bytes | undefined =>
  /^bearer +(\S.*)/is.exec(headers.authorization?.trim() ?? '')?.[1] ?? parseTarget(target).token;

/** Digests are compared, and in constant time, so that no timing tells of the token or its length. */
export function admitsOnly(token: string): Admits {
  const { timingSafeEqual } = require('node:crypto') as typeof import('node:crypto');
  const digestOf = (text: Bytes): Buffer => Buffer.from(sha256(text));
  const expected = digestOf(token);
  return (given) => given !== undefined && timingSafeEqual(digestOf(given), expected);
}

/** A server in memory stands in for one whose token we do not know, so it takes any until it has a password. */
export const admitsPassword: Admits = (token, server) => {
  if (token === undefined) return false;
  const user = server.get(Users).default;
  return user.isEnabled && (user.takesAnyPassword || user.passwords.includes(sha256(token)));
};

/** By the key of each address that serves HTTP. A request in memory that names one needs its token too. */
export const admissionAt = new Map<string, Admits>();
