import { getSystemErrorMap } from 'node:util';

/** Why something failed, in a few words: `permission denied` rather than a system call and its arguments. */
function reasonOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return (errno && getSystemErrorMap().get(errno)?.[1]) || message.replace(/^redis-double: /, '');
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Undefined if the action fails with one of these codes. */
export function unless<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codes.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Runs an action whose failure should read `cannot …: reason`. */
export function attempt<T>(what: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw failure(what, cause);
  }
}

export const failure = (what: string, cause: unknown): Error =>
  new Error(`redis-double: cannot ${what}: ${reasonOf(cause)}`, { cause });
