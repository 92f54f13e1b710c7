import { realms } from './realms';

/** For a control that was called wrongly. */
export const misuse = (message: string): TypeError => new realms.application.TypeError(`redis-double: ${message}`);

/** Catches a misspelt option, which would otherwise be ignored. */
export function checkOptions(control: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw misuse(`${control}() takes an object with ${known.join(', ')}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw misuse(`${control}() has no option ${JSON.stringify(unknown)}; it takes ${known.join(', ')}`);
}

export function checkMilliseconds(what: string, value: number): number {
  if (typeof value !== 'number' || !(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
    throw misuse(`${what} must be a number of milliseconds, 0 or more`);
  }
  return Math.ceil(value);
}
