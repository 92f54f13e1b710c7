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
  readonly isParameter?: boolean;
}

export const END = 'end';

const WORD = String.raw`(?:[\w\x80-\xff]|\\[\t-\r -/:-@[-\`{-~])+`;
const QUOTED = String.raw`"(?:[^"\\]|\\[^])+"|'(?:[^'\\]|\\[^])+'`;

interface Rule {
  readonly kind: string;
  readonly pattern: RegExp;
  /** How many marks are around its text. */
  readonly before: number;
  readonly after: number;
}

const rule = (kind: string, pattern: string, before = 0, after = 0): Rule => ({
  kind,
  pattern: new RegExp(pattern, 'y'),
  before,
  after,
});

const affixRules = (stem: string): Rule[] => [
  rule('prefix', `(?:${stem})\\*`, 0, 1),
  rule('suffix', `\\*(?:${stem})`, 1, 0),
  rule('infix', `\\*(?:${stem})\\*`, 1, 1),
];

const SIGN = String.raw`=>|["|(){}:;~*%[\]-]`;
const NUMBER_1 = String.raw`-?\d+(?:\.\d+)?(?:[eE]-?\d+)?`;
const NUMBER_2 = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;

// The longest match wins, and of equals the first. A byte that nothing matches is passed over.
const COMMON = [rule('field', `@${WORD}`, 1), rule('parameter', `\\$${WORD}`, 1), rule('', '_')];

export const RULES_1 = [
  rule('number', `${NUMBER_1}|[-+]?inf`),
  rule('sign', SIGN),
  ...COMMON,
  rule('word', WORD),
  ...affixRules(WORD),
  ...affixRules(NUMBER_1),
];

export const RULES_2 = [
  rule('size', String.raw`\d+`),
  rule('number', `${NUMBER_2}|[-+]?[iI][nN][fF]`),
  rule('sign', SIGN),
  rule('sign', String.raw`(?=[!=<>])(?<=@${WORD}\s*)(?:[!=<>]=|[<>])`),
  rule('as', '[aA][sS]'),
  rule('ismissing', '[iI][sS][mM][iI][sS][sS][iI][nN][gG]'),
  ...COMMON,
  rule('empty', `""|''`, 1, 1),
  rule('word', WORD),
  rule('quoted', QUOTED, 1, 1),
  rule('pattern', `w(?:${QUOTED})`, 2, 1),
  ...affixRules(`\\$?${WORD}`),
  ...affixRules(NUMBER_2),
  ...affixRules(QUOTED),
];

/** Most of a query is spaces, brackets and plain words, which need no contest between the rules. */
const OBVIOUS = / *(?:([|(){}:[\]])|(?!as\b|inf\b|ismissing\b)([a-z]\w*)(?=[ |)}]|$)|@(\w+)(?=:))?/iy;

/** Reads a query a token at a time, so that an error names the place that Redis names. */
export class Lexer {
  token: Token = { kind: END, offset: 0, text: '' };
  private near = '';
  private at = 0;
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
    const { token } = this;
    this.token = this.scan() ?? { kind: END, offset: token.offset, text: '' };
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
    while (this.at < text.length) {
      OBVIOUS.lastIndex = this.at;
      const { 0: all, 1: sign, 2: word, 3: field } = OBVIOUS.exec(text)!;
      this.at += all.length;
      if (sign) return { kind: sign, offset: this.at - 1, text: '' };
      if (word) return { kind: 'word', offset: this.at - word.length, text: (this.near = word) };
      if (field) return { kind: 'field', offset: this.at - field.length - 1, text: (this.near = field) };
      const token = this.longestMatch();
      if (token) return token;
    }
    return undefined;
  }

  private longestMatch(): Token | undefined {
    const { text, at: offset } = this;
    let best: Rule | undefined;
    for (const candidate of this.rules) {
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
      return { kind: inner, offset: /^[!=<>]=?$/.test(inner) ? this.token.offset : offset, text: '' };
    }
    if (kind === 'field') inner = unescape(inner);
    const isAffix = kind.endsWith('fix');
    if (isAffix && /^["']/.test(inner)) inner = inner.slice(1, -1);
    const isParameter = kind === 'parameter' || ((isAffix || kind === 'pattern') && inner.startsWith('$'));
    this.near = isParameter && kind !== 'parameter' ? inner.slice(1) : inner;
    return { kind, offset, text: this.near, isParameter };
  }
}
