import { MAX_HOST_DELAY, realTimers } from './host-time';

/** Calls back by the system's time, without keeping the process alive. Gives a function that cancels it. */
export function afterRealDelay(milliseconds: number, callback: () => void): () => void {
  const timer = realTimers.setTimeout(callback, Math.min(Math.max(Math.ceil(milliseconds), 0), MAX_HOST_DELAY));
  timer.unref?.();
  return () => realTimers.clearTimeout(timer);
}
