import { parseLenientDouble } from '../../data/float';
import { ReplyError, type Bytes } from '../../protocol/reply';

export const MISSING = 'Expected an argument, but none provided';
export const MALFORMED = 'Could not convert argument to expected type';
export const OUT_OF_BOUNDS = 'Value is outside acceptable bounds';

/** The module's errors have no code in front. */
export function fail(message: Bytes): never {
  throw new ReplyError(message);
}

/** Words an error, given the reason. */
export type Complaint = (reason: string) => Bytes;

export const badArguments =
  (name: Bytes): Complaint =>
  (reason) =>
    `Bad arguments for ${name}: ${reason}`;

/** A number as the module reads one from a document. One that is too large or too small for a double is refused. */
export function parseNumber(text: Bytes): number | undefined {
  const value = parseLenientDouble(text);
  if (value === 0) return /^[-+.0]*[1-9]/.test(text) ? undefined : value;
  return (value === Infinity || value === -Infinity) && /\d/.test(text) ? undefined : value;
}

/** Outside a document, space may come before a number. */
export const parsePadded = (text: Bytes): number | undefined =>
  parseNumber(text) ?? parseNumber(text.replace(/^[\t-\r ]+/, ''));

/** An argument that is empty counts as 0. */
export const parseArgument = (text: Bytes): number | undefined => (text === '' ? 0 : parsePadded(text));

/** Reads a command's arguments from left to right. */
export class Arguments {
  constructor(
    private readonly args: readonly Bytes[],
    public at = 0,
  ) {}

  get left(): number {
    return this.args.length - this.at;
  }

  peek(): Bytes {
    return this.args[this.at];
  }

  /** The next argument in upper case, which stays unread. */
  get word(): string | undefined {
    return this.args[this.at]?.toUpperCase();
  }

  /** Reads the next argument if it is this keyword. */
  take(word: string): boolean {
    if (this.args[this.at]?.length !== word.length || this.word !== word) return false;
    this.at++;
    return true;
  }

  next(complaint: Complaint = String): Bytes {
    return this.args[this.at++] ?? fail(complaint(MISSING));
  }

  rest(): Bytes[] {
    return this.args.slice(this.at);
  }

  number(complaint: Complaint, min = -Infinity): number {
    const value = parseArgument(this.next(complaint)) ?? fail(complaint(MALFORMED));
    return value < min ? fail(complaint(OUT_OF_BOUNDS)) : value;
  }

  integer(complaint: Complaint, min = 0): number {
    const value = parseArgument(this.next(complaint)) ?? NaN;
    if (!Number.isInteger(value)) fail(complaint(MALFORMED));
    return value < min ? fail(complaint(OUT_OF_BOUNDS)) : value;
  }

  /** A count, and then that many arguments. */
  list(complaint: Complaint): Bytes[] {
    const count = this.integer(complaint);
    if (count > this.left) fail(complaint(MISSING));
    return this.args.slice(this.at, (this.at += count));
  }
}
