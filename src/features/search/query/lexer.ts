import type { Bytes } from '../../../protocol/reply';
import { cString } from '../../../data/c-string';
import { fail } from '../arguments';
import { unescape } from '../text/words';

/** A sign such as `(` or `=>` is its own kind. */
export interface Token {
  readonly kind: string;
  readonly offset: number;
  /** As written, without the marks around it. */
  readonly text: Bytes;
  readonly isParameter: boolean;
}

export const END = 'end';

const WORD = String.raw`(?:[\w\x80-\xff]|\\[\t-\r -/:-@[-\`{-~])+`;
const QUOTED = String.raw`"(?:[^"\\]|\\[^])+"|'(?:[^'\\]|\\[^])+'`;

/** Stands for any byte of a word. */
const WORDLIKE = 'w';
const NUMERIC = `${WORDLIKE}-+.`;
const QUOTES = `"'`;

interface Rule {
  readonly kind: string;
  /** What it can begin with. A pattern that is never tried is never compiled. */
  readonly starts: string;
  readonly pattern: RegExp;
  /** How many marks are around its text. */
  readonly before: number;
  readonly after: number;
}

const rule = (kind: string, starts: string, pattern: string, before = 0, after = 0): Rule => ({
  kind,
  starts,
  pattern: new RegExp(pattern, 'y'),
  before,
  after,
});

const affixRules = (starts: string, stem: string): Rule[] => [
  rule('prefix', starts, `(?:${stem})\\*`, 0, 1),
  rule('suffix', '*', `\\*(?:${stem})`, 1, 0),
  rule('infix', '*', `\\*(?:${stem})\\*`, 1, 1),
];

const SIGN = String.raw`=>|["|(){}:;~*%[\]-]`;
const NUMBER_1 = String.raw`-?\d+(?:\.\d+)?(?:[eE]-?\d+)?`;
const NUMBER_2 = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;

// The longest match wins, and of equals the first. A byte that nothing matches is passed over.
const COMMON = [
  rule('sign', '="|(){}:;~*%[]-', SIGN),
  rule('field', '@', `@${WORD}`, 1),
  rule('parameter', '$', `\\$${WORD}`, 1),
  rule('', WORDLIKE, '_'),
];

// In each list, the first rule is the one for digits alone.
export const RULES_1 = [
  rule('number', NUMERIC, `${NUMBER_1}|[-+]?inf`),
  ...COMMON,
  rule('word', WORDLIKE, WORD),
  ...affixRules(WORDLIKE, WORD),
  ...affixRules(NUMERIC, NUMBER_1),
];

export const RULES_2 = [
  rule('size', WORDLIKE, String.raw`\d+`),
  rule('number', NUMERIC, `${NUMBER_2}|[-+]?[iI][nN][fF]`),
  ...COMMON,
  rule('sign', '!=<>', String.raw`(?<=@${WORD}\s*)(?:[!=<>]=|[<>])`),
  rule('as', WORDLIKE, '[aA][sS]'),
  rule('ismissing', WORDLIKE, '[iI][sS][mM][iI][sS][sS][iI][nN][gG]'),
  rule('empty', QUOTES, `""|''`, 1, 1),
  rule('word', WORDLIKE, WORD),
  rule('quoted', QUOTES, QUOTED, 1, 1),
  rule('pattern', WORDLIKE, `w(?:${QUOTED})`, 2, 1),
  ...affixRules(`$${WORDLIKE}`, `\\$?${WORD}`),
  ...affixRules(NUMERIC, NUMBER_2),
  ...affixRules(QUOTES, QUOTED),
];

const COMPARED = new RegExp(`\\s*(${NUMBER_2})`, 'y');

/** Most of a query is spaces, brackets and plain words, numbers and names, which need no contest between the rules. */
const OBVIOUS =
  / *(?:([|(){}:[\]]|\*(?=$|[)=]))|(?!as\b|inf\b|ismissing\b)([a-z]\w*)(?=[ |)}\]]|$)|@(\w+)(?=[: ])|\$(\w+)(?=[ |)}\]]|$)|(\d+)(?=[ |)}\]]|$))?/iy;

/** Reads a query a token at a time, so that an error names the place that Redis names. */
export class Lexer {
  token: Token = { kind: END, offset: 0, text: '', isParameter: false };
  private near = '';
  private nearBeforeField = '';
  private at = 0;
  private isAfterComparison = false;
  private readonly text: Bytes;

  constructor(
    text: Bytes,
    private readonly rules: readonly Rule[],
  ) {
    this.text = cString(text);
    this.advance();
  }

  /** Gives the token that was current. */
  advance(): Token {
    const { token, near } = this;
    this.token = this.scan() ?? { kind: END, offset: token.offset, text: '', isParameter: false };
    if (this.token.kind === 'field') this.nearBeforeField = near;
    return token;
  }

  take(kind: string): Token | undefined {
    return this.token.kind === kind ? this.advance() : undefined;
  }

  expect(...kinds: string[]): Token {
    return kinds.includes(this.token.kind) ? this.advance() : this.refuse();
  }

  refuse(): never {
    return fail(`Syntax error at offset ${this.token.offset} near ${this.near}`);
  }

  /** Whether this is the `=>` of `=>[`. */
  get isBeforeBracket(): boolean {
    return this.token.kind === '=>' && /^\s*\[/.test(this.text.slice(this.at));
  }

  /** For a query that is `*` in some parentheses, how many open before it. Otherwise -1. */
  countBeforeStar(): number {
    if (this.token.kind !== '(') return this.token.kind === '*' ? 0 : -1;
    const ahead = new Lexer(this.text, this.rules);
    let count = 0;
    while (ahead.take('(')) count++;
    return ahead.token.kind === '*' ? count : -1;
  }

  private scan(): Token | undefined {
    const { text } = this;
    const compared = this.isAfterComparison && this.comparedNumber();
    if (compared) return compared;
    while (this.at < text.length) {
      OBVIOUS.lastIndex = this.at;
      const { 1: sign, 2: word, 3: field, 4: parameter, 5: digits } = OBVIOUS.exec(text)!;
      this.at = OBVIOUS.lastIndex;
      if (sign) return { kind: sign, offset: this.at - 1, text: '', isParameter: false };
      if (word) return this.justRead('word', word, 0);
      if (field) return this.justRead('field', field, 1);
      if (parameter) return this.justRead('parameter', parameter, 1);
      if (digits) return this.justRead(this.rules[0].kind, digits, 0);
      const token = this.longestMatch();
      if (token) return token;
    }
    return undefined;
  }

  /** The number after a comparison ends at its last digit. A later error names neither it nor the field. */
  private comparedNumber(): Token | undefined {
    this.isAfterComparison = false;
    COMPARED.lastIndex = this.at;
    const text = COMPARED.exec(this.text)?.[1];
    if (text === undefined) return undefined;
    this.at = COMPARED.lastIndex;
    this.near = this.nearBeforeField;
    return { kind: 'number', offset: this.token.offset, text, isParameter: false };
  }

  private justRead(kind: string, text: Bytes, marks: number): Token {
    this.near = text;
    return { kind, offset: this.at - text.length - marks, text, isParameter: kind === 'parameter' };
  }

  private longestMatch(): Token | undefined {
    const { text, at: offset } = this;
    const start = /[\w\x80-\xff\\]/.test(text[offset]) ? WORDLIKE : text[offset];
    let best: Rule | undefined;
    for (const candidate of this.rules) {
      if (!candidate.starts.includes(start)) continue;
      const { pattern } = candidate;
      pattern.lastIndex = offset;
      if (!pattern.test(text) || pattern.lastIndex <= this.at) continue;
      best = candidate;
      this.at = pattern.lastIndex;
    }
    if (!best?.kind) {
      this.at = offset + 1;
      return undefined;
    }
    const { kind, before, after } = best;
    let inner = text.slice(offset + before, this.at - after);
    if (kind === 'sign') {
      if (inner === '=>') this.near = text.slice(offset + 1, offset + 3);
      this.isAfterComparison = /^[!=<>]=?$/.test(inner);
      return {
        kind: inner,
        offset: this.isAfterComparison ? this.token.offset : offset,
        text: '',
        isParameter: false,
      };
    }
    if (kind === 'field') inner = unescape(inner);
    const isAffix = kind.endsWith('fix');
    if (isAffix && /^["']/.test(inner)) inner = inner.slice(1, -1);
    const isParameter = kind === 'parameter' || ((isAffix || kind === 'pattern') && inner.startsWith('$'));
    this.near = isParameter && kind !== 'parameter' ? inner.slice(1) : inner;
    return { kind, offset, text: this.near, isParameter };
  }
}
