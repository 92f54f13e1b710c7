import { parseDouble } from '../../data/float';
import { parseInt64 } from '../../data/integer';
import { ReplyError, type Bytes } from '../../protocol/reply';

/** The most that one sketch may take, as for a string. */
export const MAX_SKETCH_BYTES = 512 * 1024 * 1024;

export function checkSize(bytes: number, what: string): void {
  if (!(bytes <= MAX_SKETCH_BYTES))
    throw new ReplyError(`ERR Insufficient memory: redis-double limits ${what} to 512 MB`);
}

/** The message is the whole error, since most of RedisBloom's have no ERR in front. */
export function wholeNumber(arg: Bytes, message: string, least = -Infinity, most = Infinity): number {
  const value = Number(parseInt64(arg));
  if (!(value >= least && value <= most)) throw new ReplyError(message);
  return value;
}

export function realNumber(arg: Bytes, message: string, isAllowed?: (value: number) => boolean): number {
  const value = parseDouble(arg);
  if (value === undefined || isAllowed?.(value) === false) throw new ReplyError(message);
  return value;
}

export const isFraction = (value: number): boolean => value > 0 && value < 1;

export function within(value: number, least: number, most: number, subject: string): number {
  if (value < least || value > most) throw new ReplyError(`${subject} must be in the range [${least}, ${most}]`);
  return value;
}
