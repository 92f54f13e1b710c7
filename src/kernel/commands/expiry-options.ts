import { addInt64, multiplyInt64, type Int64 } from '../../data/integer';
import type { Option } from './options';

/** How an argument gives a time: in seconds or milliseconds, from now or from the epoch. */
export interface TimeForm {
  readonly unit: 1 | 1000;
  readonly isRelative: boolean;
}

export const SECONDS: TimeForm = { unit: 1000, isRelative: true };
export const MILLISECONDS: TimeForm = { unit: 1, isRelative: true };
export const UNIX_SECONDS: TimeForm = { unit: 1000, isRelative: false };
export const UNIX_MILLISECONDS: TimeForm = { unit: 1, isRelative: false };

export const TIME_OPTIONS: ReadonlyMap<string, TimeForm> = new Map([
  ['ex', SECONDS],
  ['px', MILLISECONDS],
  ['exat', UNIX_SECONDS],
  ['pxat', UNIX_MILLISECONDS],
]);

/** Declares EX, PX, EXAT and PXAT. */
export const timeOptions = <Value>(
  option: (form: TimeForm) => Option<Value>,
): Record<'ex' | 'px' | 'exat' | 'pxat', Option<Value>> =>
  Object.fromEntries([...TIME_OPTIONS].map(([word, form]) => [word, option(form)])) as never;

/** In Unix milliseconds; undefined on overflow. */
export function toDeadline(time: Int64, { unit, isRelative }: TimeForm, now: number): Int64 | undefined {
  const milliseconds = multiplyInt64(time, unit);
  return milliseconds === undefined || !isRelative ? milliseconds : addInt64(milliseconds, now);
}

/** The reverse. `rounding` is added to the milliseconds before they are cut to seconds. */
export function fromDeadline(deadline: Int64, { unit, isRelative }: TimeForm, now: number, rounding: number): Int64 {
  const milliseconds = isRelative ? (addInt64(deadline, -now) as Int64) : deadline;
  if (unit === 1) return milliseconds;
  return typeof milliseconds === 'bigint'
    ? (milliseconds + BigInt(rounding)) / 1000n
    : Math.floor((milliseconds + rounding) / 1000);
}

export const EXPIRY_CONDITIONS = ['nx', 'xx', 'gt', 'lt'];

/** Whether NX, XX, GT or LT lets a new deadline replace the present one. Having none counts as infinite. */
export function allowsExpiry(condition: string, present: Int64 | undefined, next: Int64): boolean {
  if (present === undefined) return condition === 'nx' || condition === 'lt';
  return condition === 'xx' || (condition === 'gt' && next > present) || (condition === 'lt' && next < present);
}
