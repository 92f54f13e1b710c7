// POSIX's extended regular expressions over bytes, with the escapes and `(?i)` that ARGREP also takes.
import { error, notSupported } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { allBut, bytesMatching, bytesWhere, NAMED_CLASSES, withBothCases, type ByteSet } from './byte-sets';

/** Whether a place between two bytes of a text will do. */
export type Assertion = (text: Bytes, at: number) => boolean;

export type Expression =
  | { readonly kind: 'byte'; readonly set: ByteSet }
  | { readonly kind: 'place'; readonly holds: Assertion }
  | { readonly kind: 'all' | 'any'; readonly parts: Expression[] }
  | { readonly kind: 'repeat'; readonly part: Expression; readonly least: number; readonly most: number };

const MAX_REPETITION = 255;
const NOTHING: Expression = { kind: 'all', parts: [] };

const invalid = (reason: string): Error => error(`invalid regular expression: ${reason}`);
const isWord = (text: Bytes, at: number): boolean => /\w/.test(text.charAt(at));
const isEdge: Assertion = (text, at) => at === 0 || at === text.length || isWord(text, at - 1) !== isWord(text, at);

const PLACES: Partial<Record<string, Assertion>> = {
  b: isEdge,
  B: (text, at) => !isEdge(text, at),
  '<': (text, at) => !isWord(text, at - 1) && isWord(text, at),
  '>': (text, at) => isWord(text, at - 1) && !isWord(text, at),
};
const CONTROLS: Partial<Record<string, number>> = { a: 7, t: 9, n: 10, f: 12, r: 13, e: 27 };
const SHORT_CLASSES: Partial<Record<string, RegExp>> = { d: /\d/, w: /\w/, s: NAMED_CLASSES.get('space') };
const SHORT_REPEATS: Partial<Record<string, [number, number]>> = {
  '*': [0, Infinity],
  '+': [1, Infinity],
  '?': [0, 1],
};

interface Modes {
  readonly ignoresCase: boolean;
  /** `(?n)`: a line break is no ordinary byte. */
  readonly seesLines: boolean;
}

class Parser {
  private at = 0;
  private depth = 0;
  private groups = 0;
  private greatestReference = -1;

  constructor(private readonly source: Bytes) {}

  whole(ignoresCase: boolean): Expression {
    const expression = this.alternatives({ ignoresCase, seesLines: false });
    if (this.greatestReference > this.groups) throw invalid('Invalid back reference');
    if (this.greatestReference >= 0) throw error('regular expression backreferences are not supported');
    return expression;
  }

  /** Takes what a pattern, which starts with `^`, matches here. */
  private take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.source.slice(this.at));
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private alternatives(modes: Modes): Expression {
    const parts: Expression[] = [];
    do {
      const sequence: Expression[] = [];
      while (!this.isAtBranchEnd()) sequence.push(this.repeats(this.atom(modes)));
      parts.push({ kind: 'all', parts: sequence });
    } while (this.take(/^\|/));
    return { kind: 'any', parts };
  }

  private isAtBranchEnd(): boolean {
    const next = this.source.at(this.at);
    return next === undefined || next === '|' || (next === ')' && this.depth > 0);
  }

  private repeats(part: Expression): Expression {
    for (let sign; (sign = this.take(/^[*+?{]/)?.[0]);) {
      const [least, most] = SHORT_REPEATS[sign] ?? this.bounds();
      // Whether it is greedy makes no difference to whether there is a match.
      if (!this.take(/^\?/) && this.take(/^[*+]/)) throw invalid('Invalid use of repetition operators');
      part = { kind: 'repeat', part, least, most };
    }
    return part;
  }

  private bounds(): [number, number] {
    if (this.at === this.source.length) throw invalid("Missing '}'");
    const [written, first, comma, second] = this.take(/^(\d*)(,?)(\d*)/) as RegExpExecArray;
    const least = Number(first);
    const most = comma ? Number(second || Infinity) : least;
    if (least > most) throw invalid('Invalid contents of {}');
    if (Math.max(least, Number(second)) > MAX_REPETITION) {
      throw invalid(`Maximum repetition in {} larger than ${MAX_REPETITION}`);
    }
    if (this.take(/^[-+#~]/)) throw notSupported('this regular expression', 'it asks for approximate matching');
    if (this.at === this.source.length) throw invalid("Missing '}'");
    if (!written || !this.take(/^\}/)) throw invalid('Invalid contents of {}');
    return [least, most];
  }

  private atom(modes: Modes): Expression {
    const { seesLines } = modes;
    if (/[*+?{]/.test(this.source[this.at])) return NOTHING;
    const char = this.source[this.at++];
    switch (char) {
      case '(':
        return this.group(modes);
      case '[':
        return this.bracket(modes);
      case '\\':
        return this.escape(modes);
      case '.':
        return { kind: 'byte', set: bytesWhere((code) => !seesLines || code !== CONTROLS.n) };
      case '^':
        return { kind: 'place', holds: (text, at) => at === 0 || (seesLines && text[at - 1] === '\n') };
      case '$':
        return { kind: 'place', holds: (text, at) => at === text.length || (seesLines && text[at] === '\n') };
      default:
        return literal(char.charCodeAt(0), modes);
    }
  }

  private group(modes: Modes): Expression {
    if (this.take(/^\?/)) {
      if (this.take(/^#[^)]*\)/)) return NOTHING;
      const [, on, off, end] = this.take(/^([inrU]*)(?:-([-inrU]*))?([:)])/) ?? [];
      if (!end) throw invalid('Invalid regexp');
      const isOn = (letter: string, was: boolean): boolean => !off?.includes(letter) && (was || on.includes(letter));
      modes = { ignoresCase: isOn('i', modes.ignoresCase), seesLines: isOn('n', modes.seesLines) };
      if (end === ')') return this.alternatives(modes);
    } else this.groups++;
    this.depth++;
    const inner = this.alternatives(modes);
    this.depth--;
    if (!this.take(/^\)/)) throw invalid("Missing ')'");
    return inner;
  }

  private escape(modes: Modes): Expression {
    const char = this.source.at(this.at++);
    if (char === undefined) throw invalid('Trailing backslash');
    const holds = PLACES[char];
    if (holds) return { kind: 'place', holds };
    const named = SHORT_CLASSES[char.toLowerCase()];
    if (named) return { kind: 'byte', set: char < 'a' ? allBut(bytesMatching(named)) : bytesMatching(named) };
    if (char === 'Q') {
      const [, quoted] = this.take(/^(.*?)(\\E|$)/s) as RegExpExecArray;
      return { kind: 'all', parts: [...quoted].map((each) => literal(each.charCodeAt(0), modes)) };
    }
    if (char === 'x') {
      const [, long, short] = this.take(/^(?:\{([\da-f]*)\}|(?!\{)([\da-f]{0,2}))/i) ?? [];
      if (long === undefined && short === undefined) throw invalid("Missing '}'");
      return literal(parseInt(long || short || '0', 16), modes);
    }
    if (!/\d/.test(char)) return literal(CONTROLS[char] ?? char.charCodeAt(0), modes);
    this.greatestReference = Math.max(this.greatestReference, Number(char));
    return NOTHING;
  }

  private bracket({ ignoresCase }: Modes): Expression {
    const isNegated = this.take(/^\^/);
    const start = this.at;
    let set: ByteSet = new Uint8Array(256);
    while (this.at === start || !this.take(/^\]/)) {
      const more = this.bracketItem(this.at === start);
      set = set.map((isIn, code) => isIn | more[code]);
    }
    if (ignoresCase) set = withBothCases(set);
    return { kind: 'byte', set: isNegated ? allBut(set) : set };
  }

  private bracketItem(isFirst: boolean): ByteSet {
    const range = this.take(/^(.)-([^\]])/s);
    if (range) {
      if (range[1] > range[2]) throw invalid('Invalid character range');
      return bytesWhere((code) => code >= range[1].charCodeAt(0) && code <= range[2].charCodeAt(0));
    }
    if (this.take(/^\[[.=]/)) throw invalid('Unknown collating element');
    if (this.take(/^\[:/)) {
      const named = NAMED_CLASSES.get(this.take(/^(\w+):\]/)?.[1] ?? '');
      if (!named) throw invalid('Unknown character class name');
      return bytesMatching(named);
    }
    if (!isFirst && this.take(/^-[^\]]/)) throw invalid('Invalid character range');
    if (this.at === this.source.length) throw invalid("Missing ']'");
    const own = this.source.charCodeAt(this.at++);
    return bytesWhere((code) => code === own);
  }
}

function literal(own: number, { ignoresCase }: Modes): Expression {
  const set = bytesWhere((code) => code === own);
  return { kind: 'byte', set: ignoresCase ? withBothCases(set) : set };
}

export function parseExpression(source: Bytes, ignoresCase: boolean): Expression {
  if (source === '') throw error('regular expression is empty');
  return new Parser(source).whole(ignoresCase);
}
