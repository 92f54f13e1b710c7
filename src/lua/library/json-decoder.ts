import { cut, fromText } from '../../protocol/bytes';
import { charge } from '../limits';
import { failure, type LuaError } from '../machine';
import { parseNumber } from '../numbers';
import { Table } from '../table';
import type { Value } from '../values';

/** Deeper than this, the decoder's recursion could overflow JavaScript's stack, whatever cjson is set to allow. */
export const MAX_JSON_DEPTH = 2000;

const PUNCTUATION: Partial<Record<string, string>> = {
  '{': 'T_OBJ_BEGIN',
  '}': 'T_OBJ_END',
  '[': 'T_ARR_BEGIN',
  ']': 'T_ARR_END',
  ',': 'T_COMMA',
  ':': 'T_COLON',
  '\0': 'T_END',
};
const ESCAPES: Partial<Record<string, string>> = {
  '"': '"',
  '\\': '\\',
  '/': '/',
  b: '\b',
  t: '\t',
  n: '\n',
  f: '\f',
  r: '\r',
};

const BLANKS = /[ \t\n\r]*/y;
const ORDINARY = /[^"\\\0]*/y;
const UNICODE = /\\u(?:[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|(?![dD][89a-fA-F])[\da-fA-F]{4})/y;
const WORD = /true|false|null/y;
/** What JSON forbids but C's strtod reads. */
const LENIENT_START = /\+|-?(?:0[x\d]|inf|nan)/iy;
const NUMBER =
  /[+-]?(?:0x(?:[\da-f]+(?:\.[\da-f]*)?|\.[\da-f]+)(?:p[+-]?\d+)?|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan(?:\(\w*\))?)/iy;

export class JsonDecoder {
  private position = 0;
  private tokenStart = 0;
  /** The name of the token's kind, or what is wrong with it. */
  private kind = '';
  private value: Value;

  constructor(
    private readonly text: string,
    private readonly maxDepth: number,
    private readonly allowsLenientNumbers: boolean,
    private readonly arrayMetatable?: Table,
  ) {}

  decode(): Value {
    const { text } = this;
    if (text.length >= 2 && (text[0] === '\0' || text[1] === '\0')) {
      throw failure('JSON parser does not support UTF-16 or UTF-32');
    }
    this.advance();
    const value = this.element(0);
    if (this.advance() !== 'T_END') throw this.unexpected('the end');
    return value;
  }

  private unexpected(wanted: string): LuaError {
    return failure(`Expected ${wanted} but found ${this.kind} at character ${this.tokenStart + 1}`);
  }

  private element(depth: number): Value {
    const { kind } = this;
    if (kind === 'T_STRING' || kind === 'T_NUMBER' || kind === 'T_BOOLEAN' || kind === 'T_NULL') return this.value;
    if (kind !== 'T_OBJ_BEGIN' && kind !== 'T_ARR_BEGIN') throw this.unexpected('value');
    if (depth >= this.maxDepth || depth >= MAX_JSON_DEPTH) {
      throw failure(`Found too many nested data structures (${depth + 1}) at character ${this.position}`);
    }
    return kind === 'T_OBJ_BEGIN' ? this.object(depth + 1) : this.array(depth + 1);
  }

  private object(depth: number): Table {
    const table = new Table();
    if (this.advance() === 'T_OBJ_END') return table;
    for (; ; this.advance()) {
      if (this.kind !== 'T_STRING') throw this.unexpected('object key string');
      const key = this.value;
      if (this.advance() !== 'T_COLON') throw this.unexpected('colon');
      this.advance();
      table.set(key, this.element(depth));
      const separator = this.advance();
      if (separator === 'T_OBJ_END') return table;
      if (separator !== 'T_COMMA') throw this.unexpected('comma or object end');
    }
  }

  private array(depth: number): Table {
    const items: Value[] = [];
    if (this.advance() === 'T_ARR_END') return this.marked(new Table());
    for (; ; this.advance()) {
      items.push(this.element(depth));
      if (this.advance() === 'T_ARR_END') return this.marked(Table.appended(items));
      if (this.kind !== 'T_COMMA') throw this.unexpected('comma or array end');
    }
  }

  private marked(array: Table): Table {
    array.metatable = this.arrayMetatable;
    return array;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    return pattern.test(this.text) ? cut(this.text, this.position, (this.position = pattern.lastIndex)) : '';
  }

  private advance(): string {
    const from = this.position;
    if (this.text.charCodeAt(from) <= 32) this.take(BLANKS);
    this.tokenStart = this.position;
    const char = this.text[this.position] ?? '\0';
    const punctuation = PUNCTUATION[char];
    if (punctuation) this.position++;
    this.kind = punctuation ?? (char === '"' ? this.string() : this.scalar(char));
    charge(8 + ((this.position - from) >> 3));
    return this.kind;
  }

  private scalar(char: string): string {
    const word = this.take(WORD);
    if (word) {
      this.value = word === 'null' ? null : word === 'true';
      return word === 'null' ? 'T_NULL' : 'T_BOOLEAN';
    }
    LENIENT_START.lastIndex = this.position;
    const isRefused = LENIENT_START.test(this.text) ? !this.allowsLenientNumbers : undefined;
    if (char !== '-' && !(char >= '0' && char <= '9') && isRefused !== false) return 'invalid token';
    const number = isRefused ? '' : this.take(NUMBER);
    this.value = parseNumber(number);
    return number ? 'T_NUMBER' : 'invalid number';
  }

  private string(): string {
    const { text } = this;
    const problem = (what: string): string => {
      this.tokenStart = this.position;
      return what;
    };
    this.position++;
    let value = this.take(ORDINARY);
    for (; text[this.position] !== '"'; value += this.take(ORDINARY)) {
      if (text[this.position] !== '\\') return problem('unexpected end of string');
      charge(4);
      if (text[this.position + 1] === 'u') {
        const escape = this.take(UNICODE);
        if (!escape) return problem('invalid unicode escape code');
        value += fromText(JSON.parse(`"${escape}"`));
      } else {
        const char = ESCAPES[text[this.position + 1]];
        if (!char) return problem('invalid escape code');
        value += char;
        this.position += 2;
      }
    }
    this.position++;
    this.value = value;
    return 'T_STRING';
  }
}
