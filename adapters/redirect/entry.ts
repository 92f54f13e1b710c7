import { path } from '../loader/host';
import { resolve } from '../loader/resolve';

/** The built file behind `redis-double/register`. */
export const registerFile = (): string => resolve('redis-double/register', __filename);

/** The file that every entry has the test runner load. */
export const bootFile = (): string => path.join(path.dirname(registerFile()), 'boot.js');

const REGISTERED = Symbol.for('redis-double.registered');

export const isRegistered = (): boolean => REGISTERED in globalThis;

export function markRegistered(): void {
  Object.defineProperty(globalThis, REGISTERED, { value: true, configurable: true });
}
