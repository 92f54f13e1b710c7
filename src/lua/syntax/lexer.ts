import { LuaError, shortName } from '../machine';
import { parseNumber } from '../numbers';

export interface Token {
  /** A keyword or symbol itself, or `<name>`, `<string>`, `<number>` or `<eof>`. */
  readonly kind: string;
  /** As an error shows it. */
  readonly text: string;
  readonly value?: string | number;
}

const KEYWORDS = new Set(
  'and break do else elseif end false for function if in local nil not or repeat return then true until while'.split(
    ' ',
  ),
);
const ESCAPES: Partial<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

const BLANKS = /[ \t\v\f]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const NEWLINE = /\r\n?|\n\r?/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /\.?\d[\d.]*(?:[eE][+-]?)?\w*/y;
const SYMBOL = /\.{1,3}|[=~<>]=|[^]/y;
const BRACKET = /\[=*/y;
const ORDINARY = /[^\\\r\n'"]*/y;
const UNBRACKETED = /[^\]\r\n]*/y;
const DECIMAL_ESCAPE = /\d{1,3}/y;

const END: Token = { kind: '<eof>', text: '<eof>' };

export class Lexer {
  token = END;
  /** The line that reading has reached. */
  line = 1;
  /** The line of the last token consumed. */
  lastLine = 1;
  private position = 0;
  private ahead?: Token;

  constructor(
    private readonly source: string,
    private readonly chunkName: string,
  ) {
    this.advance();
  }

  advance(): Token {
    const { token } = this;
    this.lastLine = this.line;
    this.token = this.ahead ?? this.scan();
    this.ahead = undefined;
    return token;
  }

  peek(): Token {
    return (this.ahead ??= this.scan());
  }

  at(kind: string): boolean {
    return this.token.kind === kind;
  }

  accept(kind: string): boolean {
    if (!this.at(kind)) return false;
    this.advance();
    return true;
  }

  expect(kind: string): Token {
    if (!this.at(kind)) throw this.error(`'${kind}' expected`);
    return this.advance();
  }

  expectClosing(kind: string, opening: string, line: number): void {
    if (!this.at(kind) && line !== this.line) {
      throw this.error(`'${kind}' expected (to close '${opening}' at line ${line})`);
    }
    this.expect(kind);
  }

  name(): string {
    return this.expect('<name>').text;
  }

  error(message: string, near: string | null = this.at('\0') ? null : this.token.text): LuaError {
    const suffix = near === null ? '' : ` near '${near.split('\0', 1)[0]}'`;
    return new LuaError(`${shortName(this.chunkName, 80)}:${this.line}: ${message}${suffix}`);
  }

  /** Consumes what the pattern matches here, which may be nothing. */
  private take(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    return pattern.test(this.source) ? this.source.slice(this.position, (this.position = pattern.lastIndex)) : '';
  }

  private takeText(text: string): boolean {
    if (!this.source.startsWith(text, this.position)) return false;
    this.position += text.length;
    return true;
  }

  private takeNewline(): boolean {
    if (!this.take(NEWLINE)) return false;
    this.line++;
    return true;
  }

  private skipSpace(): void {
    for (;;) {
      this.take(BLANKS);
      if (this.takeText('--')) {
        const bracket = this.take(BRACKET);
        if (bracket && this.takeText('[')) this.longText(bracket, 'comment');
        else this.take(REST_OF_LINE);
      } else if (!this.takeNewline()) return;
    }
  }

  private scan(): Token {
    this.skipSpace();
    if (this.position >= this.source.length) return END;
    const name = this.take(NAME);
    if (name) return { kind: KEYWORDS.has(name) ? name : '<name>', text: name };
    const number = this.take(NUMBER);
    if (number) {
      const value = parseNumber(number);
      if (value === undefined) throw this.error('malformed number', number);
      return { kind: '<number>', text: number, value };
    }
    const bracket = this.take(BRACKET);
    if (bracket && this.takeText('[')) {
      const value = this.longText(bracket, 'string');
      return { kind: '<string>', text: `${bracket}[${value}]${bracket.slice(1)}]`, value };
    }
    if (bracket.length > 1) throw this.error('invalid long string delimiter', bracket);
    const symbol = bracket || this.take(SYMBOL);
    if (symbol === '"' || symbol === "'") return this.quoted(symbol);
    return { kind: symbol, text: symbol < ' ' || symbol === '\x7f' ? `char(${symbol.charCodeAt(0)})` : symbol };
  }

  private longText(bracket: string, what: string): string {
    const closing = `]${bracket.slice(1)}]`;
    let text = '';
    this.takeNewline();
    for (;;) {
      text += this.take(UNBRACKETED);
      if (this.position >= this.source.length) throw this.error(`unfinished long ${what}`, '<eof>');
      if (this.takeText(closing)) return text;
      text += this.takeNewline() ? '\n' : this.source[this.position++];
    }
  }

  private quoted(quote: string): Token {
    let value = '';
    for (;;) {
      value += this.take(ORDINARY);
      const char = this.source[this.position++];
      if (char === quote) return { kind: '<string>', text: quote + value + quote, value };
      if (char === undefined) throw this.error('unfinished string', '<eof>');
      if (char === '\r' || char === '\n') throw this.error('unfinished string', quote + value);
      value += char === '\\' ? this.escape(quote + value) : char;
    }
  }

  private escape(soFar: string): string {
    if (this.takeNewline()) return '\n';
    const digits = this.take(DECIMAL_ESCAPE);
    if (Number(digits) > 255) throw this.error('escape sequence too large', soFar);
    if (digits) return String.fromCharCode(Number(digits));
    const char = this.source.charAt(this.position++);
    return ESCAPES[char] ?? char;
  }
}
