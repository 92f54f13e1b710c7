import { isUtf8 } from 'node:buffer';
import { INT32_MAX } from '../../data/integer';
import { endOfObject, isAsPrinted } from './as-printed';
import { digitsOf, EXACT_DIGITS, floatOf, skipDigits } from './decimal';
import { keepModel, modelAt } from './models';
import { parseNatively } from './native';
import { Members } from './object';
import { cut, fromText, toBuffer, toText } from '../../protocol/bytes';
import { ReplyError, type Bytes } from '../../protocol/reply';
import {
  MAX_ARGUMENT_DEPTH,
  MAX_ARGUMENT_VALUES,
  MAX_DOCUMENT_DEPTH,
  wholeNumber,
  type Json,
  type JsonObject,
} from './value';

const ESCAPE_LETTERS = '"\\/bfnrt';
const HEX_UNIT = /^[0-9a-f]{4}$/i;
const NOT_ASCII = /[\x80-\xff]/;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** No longer run of digits fits 64 bits, and BigInt takes quadratic time over a huge one. */
const LONGEST_INTEGER = 20;

/** Of so long a document, a path mostly needs only a little. */
const LAZY_LENGTH = 2 ** 14;
/** A list with so many values before an object is a long one. */
const LAZY_PLACE = 16;

const unquote = JSON.parse;
const { parseFloat, isFinite } = Number;

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

export const isText = (bytes: Bytes): boolean => !NOT_ASCII.test(bytes) || isUtf8(toBuffer(bytes));

export function requireUtf8(bytes: Bytes): Bytes {
  if (!isText(bytes)) throw new ReplyError("Couldn't parse as UTF-8 string");
  return bytes;
}

export interface Reading {
  readonly errorPrefix?: string;
  readonly maxDepth?: number;
  readonly maxValues?: number;
  /** Most commands read one value, and never look at what follows it. */
  readonly ignoresRest?: boolean;
  /** Reads each float as the nearest one, where Redis may be off in the last digit. */
  readonly isExact?: boolean;
  /** Leaves the objects of a long list as text until they are needed. They are not checked. */
  readonly isLazy?: boolean;
}

/** Parses UTF-8 JSON. An error has Redis's wording and position, after `errorPrefix`. */
export const parseJson = (text: Bytes, reading: Reading = {}): Json => new JsonParser(text, reading).document();

const ARGUMENT: Reading = { ignoresRest: true };
const SAVED: Reading = { maxDepth: MAX_DOCUMENT_DEPTH, maxValues: Infinity, isExact: true };
const PRINTED: Reading = { ...SAVED, isLazy: true };

/** For a value that is to be stored. */
export const parseArgument = (text: Bytes): Json =>
  text[0] === '{' && isAsPrinted(text) ? Members.unparsed(text, parsePrintedObject) : parseJson(text, ARGUMENT);

/** For text from a file or a seed. If that was printed from a document, it gives that same document. */
export const parseSaved = (text: Bytes): Json => parseJson(text, SAVED);

/** The same, for text that is known to be valid and as it would be printed. */
export function parsePrinted(text: Bytes): Json {
  if (text.length > LAZY_LENGTH) return parseJson(text, PRINTED);
  return (text[0] === '{' || text[0] === '[' ? parseNatively(text) : undefined) ?? parseSaved(text);
}

const parsePrintedObject = (text: Bytes): JsonObject => parsePrinted(text) as JsonObject;

class JsonParser {
  private at = 0;
  private values = 0;
  /** The children of the open containers, so that each gets an array of just its size. */
  private readonly pending: Json[] = [];
  private top = 0;

  private readonly maxDepth: number;
  private readonly maxValues: number;

  constructor(
    private readonly text: Bytes,
    private readonly reading: Reading,
  ) {
    this.maxDepth = reading.maxDepth ?? MAX_ARGUMENT_DEPTH;
    this.maxValues = reading.maxValues ?? MAX_ARGUMENT_VALUES;
  }

  document(): Json {
    const value = this.value(0);
    if (this.reading.ignoresRest) return value;
    this.skipSpace();
    if (this.at < this.text.length) this.fail('trailing characters');
    return value;
  }

  private value(depth: number): Json {
    if (++this.values > this.maxValues) {
      throw new ReplyError(`ERR redis-double takes at most ${this.maxValues} JSON values in one argument`);
    }
    switch (this.peek('a value')) {
      case '"':
        return this.string();
      case '{':
        return this.object(depth + 1);
      case '[':
        return this.array(depth + 1);
      case 't':
        return this.word('true', true);
      case 'f':
        return this.word('false', false);
      case 'n':
        return this.word('null', null);
      default:
        return this.number();
    }
  }

  private array(depth: number): Json[] {
    if (!this.open(depth, ']', 'a list')) return [];
    const start = this.top;
    do this.keep(this.unparsedObject(start) ?? this.value(depth));
    while (this.hasMore(']', 'a list'));
    return this.takeFrom(start);
  }

  private object(depth: number): JsonObject {
    if (!this.open(depth, '}', 'an object')) return new Members();
    const start = this.top;
    const model = modelAt(depth);
    let names: Bytes[] | undefined;
    do {
      if (this.text[this.at] !== '"') this.fail('key must be a string');
      const place = this.top - start;
      if (names || !this.takeName(model[place])) (names ??= model.slice(0, place)).push(this.string());
      if (this.text[this.at] !== ':' && this.peek('an object') !== ':') this.fail('expected `:`');
      this.at++;
      this.keep(this.unparsedObject(start) ?? this.value(depth));
    } while (this.hasMore('}', 'an object'));
    const members = this.takeFrom(start);
    if (!names) return new Members(members.length < model.length ? model.slice(0, members.length) : model, members);
    const object = new Members<Json>();
    for (let i = 0; i < names.length; i++) object.set(names[i], members[i]);
    keepModel(depth, object.shareNames());
    return object;
  }

  private unparsedObject(listStart: number): JsonObject | undefined {
    const { text, at } = this;
    if (!this.reading.isLazy || this.top - listStart < LAZY_PLACE || text[at] !== '{') return undefined;
    this.at = endOfObject(text, at);
    return Members.unparsed(text.slice(at, this.at), parsePrintedObject);
  }

  private takeName(name: Bytes | undefined): boolean {
    const { text, at } = this;
    if (name === undefined || text.charCodeAt(at + name.length + 1) !== QUOTE) return false;
    for (let i = 0; i < name.length; i++) {
      const code = name.charCodeAt(i);
      // A name that needs an escape is not written as it is.
      if (text.charCodeAt(at + 1 + i) !== code || code < 0x20 || code === QUOTE || code === BACKSLASH) return false;
    }
    this.at += name.length + 2;
    return true;
  }

  private keep(value: Json): void {
    this.pending[this.top++] = value;
  }

  private takeFrom(start: number): Json[] {
    const values = this.pending.slice(start, this.top);
    this.top = start;
    return values;
  }

  /** Enters a container, and tells whether anything is in it. */
  private open(depth: number, closer: string, container: string): boolean {
    if (depth > this.maxDepth) this.fail('recursion limit exceeded');
    this.at++;
    if (this.peek(container) !== closer) return true;
    this.at++;
    return false;
  }

  private hasMore(closer: string, container: string): boolean {
    const { text, at } = this;
    // Nearly always, a comma stands right between two values.
    if (text[at] === ',' && text.charCodeAt(at + 1) > 0x20 && text[at + 1] !== closer) {
      this.at++;
      return true;
    }
    const next = this.peek(container);
    if (next !== ',' && next !== closer) this.fail(`expected \`,\` or \`${closer}\``);
    this.at++;
    if (next === closer) return false;
    if (this.peek('a value') === closer) this.fail('trailing comma');
    return true;
  }

  private word(word: string, value: Json): Json {
    for (let i = 0; i < word.length; i++, this.at++)
      if (this.current('a value') !== word[i]) this.fail('expected ident');
    return value;
  }

  private number(): bigint | number {
    const { text, at: start } = this;
    const isNegative = text[start] === '-';
    if (isNegative) this.at++;
    else if (!isDigit(text.charCodeAt(start))) this.fail('expected value');
    if (text[this.at] !== '0') this.digits();
    else if (isDigit(text.charCodeAt(++this.at))) this.fail('invalid number');
    const wholeEnd = this.at;
    if (text[this.at] === '.') {
      this.at++;
      this.digits();
    }
    const fractionEnd = this.at;
    const exponent = text[this.at] === 'e' || text[this.at] === 'E' ? this.exponent(start) : 0;
    if (this.at === wholeEnd && wholeEnd - start <= LONGEST_INTEGER) {
      if (!isNegative && wholeEnd - start <= EXACT_DIGITS) return BigInt(digitsOf(text, start, wholeEnd));
      // Minus zero and integers past 64 bits are floats.
      const whole = wholeNumber(BigInt(text.slice(start, wholeEnd)));
      if (typeof whole === 'bigint' && !(isNegative && whole === 0n)) return whole;
    }
    const first = isNegative ? start + 1 : start;
    const size = this.reading.isExact
      ? parseFloat(text.slice(first, this.at))
      : floatOf(text, first, wholeEnd, fractionEnd, exponent);
    if (!isFinite(size)) this.fail('number out of range', this.at - 1);
    return isNegative ? -size : size;
  }

  /** One that overflows 32 bits is refused at that digit, unless the number is zero anyway. */
  private exponent(numberStart: number): number {
    const { text, at: letter } = this;
    const sign = text[++this.at];
    if (sign === '+' || sign === '-') this.at++;
    const start = this.at;
    this.digits();
    let size = 0;
    for (let at = start; at < this.at && size <= INT32_MAX; at++) {
      size = 10 * size + +text[at];
      if (size > INT32_MAX && sign !== '-' && /[1-9]/.test(text.slice(numberStart, letter))) {
        this.fail('number out of range', at);
      }
    }
    return sign === '-' ? -size : size;
  }

  private digits(): void {
    const end = skipDigits(this.text, this.at);
    if (end === this.at && this.current('a value')) this.fail('invalid number');
    this.at = end;
  }

  private string(): Bytes {
    const { text, at: start } = this;
    let hasEscapes = false;
    for (; ; hasEscapes = true) {
      let end = this.at + 1;
      let code = text.charCodeAt(end);
      while (code >= 0x20 && code !== QUOTE && code !== BACKSLASH) code = text.charCodeAt(++end);
      this.at = end;
      if (code === QUOTE) break;
      if (this.current('a string') !== '\\') {
        this.fail('control character (\\u0000-\\u001F) found while parsing a string');
      }
      this.checkEscape();
    }
    const end = ++this.at;
    return hasEscapes ? fromText(unquote(toText(text.slice(start, end))) as string) : cut(text, start + 1, end - 1);
  }

  /** Reads from a backslash to the last character of its escape. */
  private checkEscape(): void {
    const letter = this.nextInString();
    if (ESCAPE_LETTERS.includes(letter)) return;
    if (letter !== 'u') this.fail('invalid escape');
    const first = this.hexUnit();
    if (first < 0xd800 || first > 0xdfff) return;
    if (first >= 0xdc00) this.fail('lone leading surrogate in hex escape');
    if (this.nextInString() !== '\\' || this.nextInString() !== 'u') this.fail('unexpected end of hex escape');
    const second = this.hexUnit();
    if (second < 0xdc00 || second > 0xdfff) this.fail('lone leading surrogate in hex escape');
  }

  private hexUnit(): number {
    const hex = this.nextInString() + this.nextInString() + this.nextInString() + this.nextInString();
    return HEX_UNIT.test(hex) ? parseInt(hex, 16) : this.fail('invalid escape');
  }

  private nextInString(): string {
    this.at++;
    return this.current('a string');
  }

  private skipSpace(): void {
    let code = this.text.charCodeAt(this.at);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = this.text.charCodeAt(++this.at);
  }

  private peek(inside: string): string {
    if (this.text.charCodeAt(this.at) > 0x20) return this.text[this.at];
    this.skipSpace();
    return this.current(inside);
  }

  private current(inside: string): string {
    return this.at < this.text.length ? this.text[this.at] : this.fail(`EOF while parsing ${inside}`);
  }

  private fail(problem: string, at = this.at): never {
    const read = this.text.slice(0, at + 1);
    let line = 1;
    for (let index = read.indexOf('\n'); index >= 0; index = read.indexOf('\n', index + 1)) line++;
    const column = read.length - read.lastIndexOf('\n') - 1;
    throw new ReplyError(`${this.reading.errorPrefix ?? ''}${problem} at line ${line} column ${column}`);
  }
}
