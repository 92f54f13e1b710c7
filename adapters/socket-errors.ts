import type { Address } from '../src/core';
import { builtin } from './loader/host';

export const ipOf = (host: string): string => (host === 'localhost' ? '127.0.0.1' : host);

export function connectionRefused(address: Address): Error {
  const { ECONNREFUSED } = (builtin('node:os') as typeof import('node:os')).constants.errno;
  const target = 'path' in address ? { address: address.path } : { address: ipOf(address.host), port: address.port };
  const error = new Error(`connect ECONNREFUSED ${Object.values(target).join(':')}`);
  return Object.assign(error, { errno: -ECONNREFUSED, code: 'ECONNREFUSED', syscall: 'connect' }, target);
}

export const writeAfterEnd = (): Error =>
  Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
