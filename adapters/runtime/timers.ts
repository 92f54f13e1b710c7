import type { TimerOptions } from 'node:timers';
import { builtin } from '../loader/host';
import type { Globals } from '../loader/realm';
import type { ClientPackage } from '../packages';
import { endWithFile, isFileOver } from './jest-file';
import { leaveProcessToRunner } from './keep-alive';
import { asDeferredWrite, nextTick, nextTurn, timersAreFaked } from './scheduling';

type Callback = (...args: unknown[]) => void;

const realm = globalThis;

/** Takes each timer that is set for a client. jsdom's are numbers, while the clients call Node's methods on theirs. */
export function asNodeTimer(timer: NodeJS.Timeout | number): NodeJS.Timeout {
  if (typeof timer !== 'number') return endWithFile(timer);
  const boxed = Object(timer) as NodeJS.Timeout;
  return Object.assign(boxed, { ref: () => boxed, unref: () => boxed, hasRef: () => false });
}

/** A client's own timers (retries, timeouts, pings) follow fake timers, and hold no test runner open. */
function setTimeout(callback: Callback, ms?: number, ...args: unknown[]): NodeJS.Timeout {
  const timer = asNodeTimer(realm.setTimeout(callback, ms, ...args));
  return leaveProcessToRunner() ? timer.unref() : timer;
}

/** Clients use intervals for housekeeping, which nobody waits for. */
function setInterval(callback: Callback, ms?: number, ...args: unknown[]): NodeJS.Timeout {
  return asNodeTimer(realm.setInterval(callback, ms, ...args)).unref();
}

function setImmediate(callback: Callback, ...args: unknown[]): void {
  nextTurn(() => callback(...args));
}

/** node-redis puts off each write; it must reach the server before the test moves its fake clock. */
function setImmediateForWrites(callback: Callback, ...args: unknown[]): NodeJS.Immediate | void {
  return timersAreFaked() ? callback(...args) : asDeferredWrite(() => callback(...args));
}

/** The globals through which a client would otherwise wait on a fake timer for a plain command. */
export function timerGlobals(client: ClientPackage | undefined): Globals {
  return {
    process: Object.create(process, { nextTick: { value: nextTick } }),
    queueMicrotask: nextTick,
    setImmediate: client?.family === 'node-redis' ? setImmediateForWrites : setImmediate,
    setInterval,
    setTimeout,
  };
}

const promises = builtin('node:timers/promises') as typeof import('node:timers/promises');

/** Jest's fake timers leave `timers/promises` alone, so this pause ends by the real clock or the fake one. */
function pause<T>(ms?: number, value?: T, options?: TimerOptions): Promise<T | undefined> {
  if (isFileOver()) return new Promise(() => {});
  const real = promises.setTimeout(ms, value, { ref: !leaveProcessToRunner(), ...options });
  if (!timersAreFaked()) return real;
  return Promise.race([real, new Promise<T | undefined>((resolve) => setTimeout(() => resolve(value), ms))]);
}

/** node-redis binds a function as it loads, and Jest reports the resource behind it as an open handle. */
function asyncHooks(): unknown {
  const hooks = builtin('node:async_hooks') as typeof import('node:async_hooks');
  const AsyncResource = Object.assign(class extends hooks.AsyncResource {}, { bind: (fn: Callback) => fn });
  return { ...hooks, AsyncResource };
}

export const timerModules = {
  'timers/promises': (): unknown => ({ ...promises, setTimeout: pause }),
  async_hooks: asyncHooks,
};
