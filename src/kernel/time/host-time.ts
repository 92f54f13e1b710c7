import * as timers from 'node:timers';
import { scheduler } from 'node:timers/promises';
import { realms } from '../../data/realms';

/** With the marks of sinon's fake timers (which Jest and Vitest use too) and of node:test's. */
type MaybeFakeDate = { now?: (() => unknown) & { mock?: unknown }; clock?: { now: number }; isMock?: boolean };

const applicationDate = (): MaybeFakeDate => realms.application.Date;

const isNative = (now: unknown): now is () => number =>
  typeof now === 'function' && /^function now\(\) \{\s*\[native code/.test(Function.prototype.toString.call(now));

let nativeNow = isNative(Date.now) ? Date.now : undefined;

/** The system's time. If `Date` had been replaced before this loaded, a new context gives the real one. */
export function realNow(): number {
  nativeNow ??= (require('node:vm') as typeof import('node:vm')).runInNewContext('Date.now') as () => number;
  return nativeNow();
}

/** The system's time, if `Date.now` is known to be the real one. */
export const untouchedNow = (): number | undefined =>
  realms.application.Date.now === nativeNow ? nativeNow?.() : undefined;

export function dateIsReal(): boolean {
  const { now } = applicationDate();
  if (now === nativeNow) return now !== undefined;
  if (!isNative(now)) return false;
  nativeNow = now;
  return true;
}

/** Whether the application has put a function of its own in place of `Date.now`, and so can tell when it is called. */
export function dateIsSpied(): boolean {
  if (dateIsReal()) return false;
  const { now, clock, isMock } = applicationDate();
  if (typeof now !== 'function' || now.mock !== undefined || 'isSinonProxy' in now) return true;
  return !clock && !isMock;
}

/** The time beneath any spy: that of fake timers, or the system's. */
export function unspiedNow(): number {
  if (dateIsReal()) return realNow();
  if (!dateIsSpied()) return Math.floor(realms.application.Date.now());
  const time = applicationDate().clock?.now;
  return typeof time === 'number' ? Math.floor(time) : realNow();
}

/** What the application's `Date.now` says, if that is a time. */
export function applicationNow(): number {
  const time = applicationDate().now?.();
  return typeof time === 'number' && Number.isSafeInteger(Math.floor(time)) ? Math.floor(time) : unspiedNow();
}

/** A timer that is set for longer fires at once. */
export const MAX_HOST_DELAY = 2 ** 31 - 1;

export type HostTimers = Pick<typeof globalThis, 'setTimeout' | 'clearTimeout'>;

const isNodeTestTimer = (timer: { name: string }): boolean => timer.name.startsWith('bound ');

/** The marks of sinon's timers, of Jest's legacy ones and of node:test's. */
export const isFakeTimer = (timer: { name: string }): boolean =>
  'clock' in timer || '_isMockFunction' in timer || isNodeTestTimer(timer);

/** Fake timers that were installed before this module keep the originals on their clock. */
export function unfaked<Owner, Name extends keyof Owner & string>(owner: Owner, name: Name): Owner[Name] {
  return (owner[name] as { clock?: Record<string, Owner[Name]> }).clock?.[`_${name}`] ?? owner[name];
}

/** node:test's fakes hide the originals, all but the one on the prototype of `scheduler`. */
const schedulerTimers = {
  setTimeout(callback: () => void, ms: number): () => void {
    const { wait } = Object.getPrototypeOf(scheduler) as typeof scheduler;
    const controller = new AbortController();
    const options = { signal: controller.signal, ref: false };
    wait.call(scheduler, ms, options).then(
      () => options.signal.aborted || callback(),
      () => undefined,
    );
    return () => controller.abort();
  },
  clearTimeout: (cancel: () => void): void => cancel(),
} as unknown as HostTimers;

export const realTimers: HostTimers = isNodeTestTimer(timers.setTimeout)
  ? schedulerTimers
  : { setTimeout: unfaked(timers, 'setTimeout'), clearTimeout: unfaked(timers, 'clearTimeout') };
