import { realms } from './realms';

/** For a control that was called wrongly. */
export const misuse = (message: string): TypeError => new realms.application.TypeError(`redis-double: ${message}`);

const NOT_OPTIONS = / (Null|Array|Error|Map|Set|RegExp|Promise|URL)]/;

/** Catches a misspelt option, which would otherwise be ignored. */
export function checkOptions(control: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || NOT_OPTIONS.test(Object.prototype.toString.call(options)))
    throw misuse(`${control}() takes an object with ${known.join(', ')}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw misuse(`${control}() has no option ${JSON.stringify(unknown)}; it takes ${known.join(', ')}`);
}

const ADVICE = {
  hang: 'it lasts until start(). To hold back some commands, or for a time, use delay()',
  history: 'filter or slice the array that it returns',
};

/** For a control that looks as if it took a target or a count, which would otherwise be ignored. */
export function checkNoArguments(control: keyof typeof ADVICE, given: unknown[]): void {
  if (given.length > 0) throw misuse(`${control}() takes no arguments; ${ADVICE[control]}`);
}

export function checkMilliseconds(what: string, value: number): number {
  if (typeof value !== 'number' || !(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
    throw misuse(`${what} must be a number of milliseconds, 0 or more`);
  }
  return Math.ceil(value);
}
