import { getHeapStatistics } from 'node:v8';
import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import { machine } from './machine';

/** A step is about one simple statement. Library functions are charged by the work that they do. */
const MAX_STEPS = 200_000_000;
export const MAX_CALL_DEPTH = 20_000;
/** For calls that pass through a native function, a metamethod or a coroutine. */
export const MAX_NESTING = 200;
/** How many values a native function may hold, its arguments and results together. */
export const MAX_NATIVE_VALUES = 8000;

const MAX_MEMORY = 2 ** 30;
const MAX_TABLE_SLOTS = 2 ** 24;
const STEPS_BETWEEN_CHECKS = 2 ** 10;
const STEPS_BETWEEN_WEIGHINGS = 2 ** 16;

/** For the work that steps do not measure. Half of it must be processor time, lest a busy machine stop a sound script. */
const MAX_SECONDS = 9;
/** Processor time is slow to read, so it is left alone until a script has run for this long. */
const UNTIMED_SECONDS = 0.02;

// Fake timers replace neither.
const { cpuUsage, uptime } = process;

/** Ends a runaway script. Lua cannot catch it. */
export class LimitExceeded extends Error {}

let stepsLeft = Infinity;
let weighedAt = 0;
let heapCeiling: number | undefined;
let secondsAllowed = MAX_SECONDS;
/** The uptime before which the script cannot have run out of time. */
let safeUntil: number | undefined;
let processorDeadline: number | undefined;

/** Runs an action with a fresh allowance of steps, time and memory. */
export function withinLimits<T>(action: () => T, steps = MAX_STEPS, seconds = MAX_SECONDS): T {
  machine.fuel = STEPS_BETWEEN_CHECKS;
  stepsLeft = weighedAt = steps;
  secondsAllowed = seconds;
  heapCeiling = safeUntil = processorDeadline = undefined;
  try {
    return action();
  } finally {
    stepsLeft = Infinity;
  }
}

export function checkTime(): void {
  const now = uptime();
  if (now < (safeUntil ??= now + UNTIMED_SECONDS) || stepsLeft === Infinity) return;
  const { user, system } = cpuUsage();
  const used = (user + system) / 1e6;
  if (processorDeadline === undefined) {
    processorDeadline = used + secondsAllowed / 2;
    safeUntil = now + secondsAllowed;
  } else if (used < processorDeadline) {
    safeUntil = now + processorDeadline - used;
  } else {
    throw new LimitExceeded(`it ran for more than ${secondsAllowed} seconds`);
  }
}

function checkMemory(): void {
  weighedAt = stepsLeft;
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  heapCeiling ??= used + Math.min(MAX_MEMORY, (limit - used) / 2);
  if (used > heapCeiling) throw new LimitExceeded('it took more than 1 GB of memory, or half of what was free');
}

export function checkLimits(): void {
  stepsLeft -= STEPS_BETWEEN_CHECKS - machine.fuel;
  machine.fuel = STEPS_BETWEEN_CHECKS;
  if (stepsLeft === Infinity) return;
  if (stepsLeft < 0) throw new LimitExceeded(`it ran for more than ${MAX_STEPS} steps`);
  checkTime();
  if (weighedAt - stepsLeft > STEPS_BETWEEN_WEIGHINGS) checkMemory();
}

export function charge(steps: number): void {
  if ((machine.fuel -= steps) < 0) checkLimits();
}

/** To be called before a string is built, or copied or scanned at native speed. */
export function chargeString(length: number): void {
  if (length > MAX_BYTES_LENGTH) throw new LimitExceeded('it built a string of more than 512 MB');
  charge(length >> 6);
}

export function chargeTable(slots: number): void {
  if (slots > MAX_TABLE_SLOTS) throw new LimitExceeded(`it built a table of more than ${MAX_TABLE_SLOTS} entries`);
  charge(slots);
}
