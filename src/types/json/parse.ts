import { isUtf8 } from 'node:buffer';
import { Dict } from '../../data/dict';
import { cut, fromText, toBuffer, toText } from '../../protocol/bytes';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { MAX_ARGUMENT_DEPTH, wholeNumber, type Json, type JsonObject } from './value';

const ESCAPE_LETTERS = '"\\/bfnrt';
const HEX_UNIT = /^[0-9a-f]{4}$/i;
const NOT_ASCII = /[\x80-\xff]/;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** No longer run of digits fits 64 bits, and BigInt takes quadratic time over a huge one. */
const LONGEST_INTEGER = 20;

/** Two bytes of text can take a hundred of heap, and running out of that cannot be caught. */
const MAX_ARGUMENT_VALUES = 10_000_000;

const toBigInt = BigInt;
const unquote = JSON.parse;
const { parseFloat, isFinite } = Number;

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

/** The value of a well-formed number. Minus zero and integers past 64 bits are floats. */
export const numberOf = (text: Bytes, isWhole: boolean): bigint | number =>
  isWhole && text.length <= LONGEST_INTEGER && text !== '-0' ? wholeNumber(toBigInt(text)) : parseFloat(text);

export function requireUtf8(bytes: Bytes): void {
  if (NOT_ASCII.test(bytes) && !isUtf8(toBuffer(bytes))) throw new ReplyError("Couldn't parse as UTF-8 string");
}

/** Parses strict JSON. An error has Redis's wording and position, after `errorPrefix`. */
export function parseJson(
  text: Bytes,
  { errorPrefix = '', maxDepth = MAX_ARGUMENT_DEPTH, maxValues = MAX_ARGUMENT_VALUES } = {},
): Json {
  requireUtf8(text);
  return new JsonParser(text, errorPrefix, maxDepth, maxValues).document();
}

class JsonParser {
  private at = 0;
  private values = 0;

  constructor(
    private readonly text: Bytes,
    private readonly errorPrefix: string,
    private readonly maxDepth: number,
    private readonly maxValues: number,
  ) {}

  document(): Json {
    const value = this.value(0);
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
    const items: Json[] = [];
    if (!this.open(depth, ']', 'a list')) return items;
    do items.push(this.value(depth));
    while (this.hasMore(']', 'a list'));
    return items;
  }

  private object(depth: number): JsonObject {
    const members: JsonObject = new Dict();
    if (!this.open(depth, '}', 'an object')) return members;
    do {
      if (this.text[this.at] !== '"') this.fail('key must be a string');
      const name = this.string();
      if (this.peek('an object') !== ':') this.fail('expected `:`');
      this.at++;
      members.set(name, this.value(depth));
    } while (this.hasMore('}', 'an object'));
    return members;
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
    const next = this.peek(container);
    if (next !== ',' && next !== closer) this.fail(`expected \`,\` or \`${closer}\``);
    this.at++;
    if (next === closer) return false;
    if (this.peek('a value') === closer) this.fail('trailing comma');
    return true;
  }

  private word(word: string, value: Json): Json {
    for (const letter of word) {
      if (this.current('a value') !== letter) this.fail('expected ident');
      this.at++;
    }
    return value;
  }

  private number(): bigint | number {
    const { text, at: start } = this;
    if (text[start] === '-') this.at++;
    else if (!isDigit(text.charCodeAt(start))) this.fail('expected value');
    if (text[this.at] !== '0') this.digits();
    else if (isDigit(text.charCodeAt(++this.at))) this.fail('invalid number');
    const wholeEnd = this.at;
    if (text[this.at] === '.') {
      this.at++;
      this.digits();
    }
    if (text[this.at] === 'e' || text[this.at] === 'E') {
      this.at++;
      if (text[this.at] === '+' || text[this.at] === '-') this.at++;
      this.digits();
    }
    const value = numberOf(text.slice(start, this.at), this.at === wholeEnd);
    if (typeof value === 'number' && !isFinite(value)) this.fail('number out of range', this.at - 1);
    return value;
  }

  private digits(): void {
    if (!isDigit(this.current('a value').charCodeAt(0))) this.fail('invalid number');
    while (isDigit(this.text.charCodeAt(this.at))) this.at++;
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
    throw new ReplyError(`${this.errorPrefix}${problem} at line ${line} column ${column}`);
  }
}
