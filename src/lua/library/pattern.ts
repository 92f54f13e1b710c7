import { cString } from '../../data/c-string';
import { cut } from '../../protocol/bytes';
import { charge } from '../limits';
import { failure } from '../machine';
import type { Value } from '../values';

const MAX_CAPTURES = 32;
const MAX_CACHED_PATTERNS = 256;
const MAX_CACHED_LENGTH = 256;

/** For each byte, 1 if it is a member. */
type ByteSet = Uint8Array;

type Item =
  | { kind: 'set'; set: ByteSet; repeat: string }
  | { kind: 'frontier'; set: ByteSet }
  | { kind: 'open' | 'position' | 'close' | 'again'; capture: number }
  | { kind: 'balance'; open: number; close: number }
  | { kind: 'end' }
  // Lua reports a malformed pattern only if matching gets that far.
  | { kind: 'malformed'; message: string };

const CLASSES: Partial<Record<string, RegExp>> = {
  a: /[a-zA-Z]/,
  c: /[^ -~\x80-\xff]/,
  d: /\d/,
  l: /[a-z]/,
  p: /[!-/:-@[-`{-~]/,
  s: /[ \t-\r]/,
  u: /[A-Z]/,
  w: /[a-zA-Z\d]/,
  x: /[a-fA-F\d]/,
  z: /\0/,
};

const simpleSets = new Map<string, ByteSet>();

/** The set for `.`, one character, or `%` and a character. */
function simpleSet(spelling: string): ByteSet {
  let set = simpleSets.get(spelling);
  if (set) return set;
  const char = spelling[spelling.length - 1];
  const members = spelling.length === 2 ? CLASSES[char.toLowerCase()] : undefined;
  set = new Uint8Array(256).map((_, byte) => {
    const candidate = String.fromCharCode(byte);
    return Number(members ? members.test(candidate) === char >= 'a' : spelling === '.' || candidate === char);
  });
  simpleSets.set(spelling, set);
  return set;
}

/** The set for what stands between `[` and `]`. */
function bracketSet(body: string): ByteSet {
  const set = new Uint8Array(256);
  const isNegated = body[0] === '^';
  for (let i = isNegated ? 1 : 0; i < body.length; i++) {
    if (body[i] === '%') simpleSet(`%${body[++i] ?? ']'}`).forEach((member, byte) => (set[byte] |= member));
    else if (body[i + 1] === '-' && i + 2 < body.length) set.fill(1, body.charCodeAt(i), body.charCodeAt((i += 2)) + 1);
    else set[body.charCodeAt(i)] = 1;
  }
  return isNegated ? set.map((member) => member ^ 1) : set;
}

class PatternReader {
  readonly items: Item[] = [];
  /** For each capture, whether it is of a position, still open, or closed. */
  readonly captures: ('position' | 'open' | 'closed')[] = [];
  private at = 0;

  constructor(private readonly text: string) {
    while (this.at < text.length) {
      const item = this.item();
      this.items.push(typeof item === 'string' ? { kind: 'malformed', message: item } : item);
      if (typeof item === 'string') return;
    }
  }

  private take(start: string): boolean {
    if (!this.text.startsWith(start, this.at)) return false;
    this.at += start.length;
    return true;
  }

  /** The next item, or what is wrong with it. */
  private item(): Item | string {
    const { text, captures } = this;
    if (this.take('(')) {
      const kind = this.take(')') ? 'position' : 'open';
      return captures.length === MAX_CAPTURES ? 'too many captures' : { kind, capture: captures.push(kind) - 1 };
    }
    if (this.take(')')) {
      const capture = captures.lastIndexOf('open');
      if (capture < 0) return 'invalid pattern capture';
      captures[capture] = 'closed';
      return { kind: 'close', capture };
    }
    if (this.at === text.length - 1 && this.take('$')) return { kind: 'end' };
    if (this.take('%b')) {
      if (this.at + 2 > text.length) return 'unbalanced pattern';
      return { kind: 'balance', open: text.charCodeAt(this.at++), close: text.charCodeAt(this.at++) };
    }
    if (text[this.at] === '%' && /\d/.test(text.charAt(this.at + 1))) {
      const capture = Number(text[(this.at += 2) - 1]) - 1;
      return (captures[capture] ?? 'open') === 'open' ? 'invalid capture index' : { kind: 'again', capture };
    }
    const isFrontier = this.take('%f');
    if (isFrontier && text[this.at] !== '[') return "missing '[' after '%f' in pattern";
    const set = this.set();
    if (typeof set === 'string') return set;
    if (isFrontier) return { kind: 'frontier', set };
    return { kind: 'set', set, repeat: ['*', '+', '-', '?'].find((mark) => this.take(mark)) ?? '' };
  }

  private set(): ByteSet | string {
    const { text } = this;
    if (this.take('%')) {
      return this.at < text.length ? simpleSet(`%${text[this.at++]}`) : "malformed pattern (ends with '%')";
    }
    if (!this.take('[')) return simpleSet(text[this.at++]);
    const start = this.at;
    this.take('^');
    do {
      if (this.at >= text.length) return "malformed pattern (missing ']')";
      this.at += text[this.at] === '%' ? 2 : 1;
    } while (!this.take(']'));
    return bracketSet(text.slice(start, this.at - 1));
  }
}

const patterns = new Map<string, PatternReader>();

function readPattern(text: string): PatternReader {
  let pattern = patterns.get(text);
  if (pattern) return pattern;
  charge(text.length * 20);
  pattern = new PatternReader(cString(text));
  if (patterns.size === MAX_CACHED_PATTERNS) patterns.clear();
  if (text.length <= MAX_CACHED_LENGTH) patterns.set(text, pattern);
  return pattern;
}

/** Matches one Lua pattern, without its `^`, against one subject. */
export class Matcher {
  start = 0;
  end = 0;
  private readonly pattern: PatternReader;
  /** Each capture's start and end. */
  private readonly bounds: number[] = [];
  /** Three numbers for each choice that can be revised: its item, where it ended, and its least end. */
  private readonly choices: number[] = [];

  constructor(
    private readonly subject: string,
    pattern: string,
  ) {
    this.pattern = readPattern(pattern);
  }

  /** Looks for the first match from a position on. */
  search(from: number, isAnchored: boolean): boolean {
    const last = isAnchored ? Math.min(from, this.subject.length) : this.subject.length;
    for (this.start = from; this.start <= last; this.start++) {
      if ((this.end = this.matchHere()) >= 0) return true;
    }
    return false;
  }

  get whole(): string {
    return cut(this.subject, this.start, this.end);
  }

  /** A pattern with no captures has the whole match as its first. */
  capture(index: number): string | number {
    const kind = this.pattern.captures[index];
    if (kind === undefined && index === 0) return this.whole;
    if (kind === undefined) throw failure('invalid capture index');
    if (kind === 'open') throw failure('unfinished capture');
    const start = this.bounds[index * 2];
    return kind === 'position' ? start + 1 : cut(this.subject, start, this.bounds[index * 2 + 1]);
  }

  captures(orWhole: boolean): Value[] {
    const { captures } = this.pattern;
    return captures.length === 0 && orWhole ? [this.whole] : captures.map((_, i) => this.capture(i));
  }

  /** The end of a match at `start`, or -1. */
  private matchHere(): number {
    const { choices, subject } = this;
    const { items } = this.pattern;
    let at = this.start;
    let top = 0;
    for (let i = 0; i < items.length; i++) {
      charge(1);
      const item = items[i];
      if (item.kind === 'set' && item.repeat !== '') {
        const least = item.repeat === '+' ? at + 1 : at;
        if (item.repeat !== '-') at = this.span(item.set, at, item.repeat === '?' ? at + 1 : subject.length);
        if (at >= least) {
          choices[top++] = i;
          choices[top++] = at;
          choices[top++] = least;
          continue;
        }
      } else if ((at = this.step(item, at)) >= 0) continue;
      for (; ; top -= 3) {
        if (top === 0) return -1;
        i = choices[top - 3];
        at = choices[top - 2];
        const { set, repeat } = items[i] as Item & { kind: 'set' };
        if (repeat === '-' ? at < subject.length && set[subject.charCodeAt(at++)] : --at >= choices[top - 1]) break;
      }
      choices[top - 2] = at;
    }
    return at;
  }

  private span(set: ByteSet, from: number, limit: number): number {
    const { subject } = this;
    let at = from;
    while (at < limit && at < subject.length && set[subject.charCodeAt(at)]) at++;
    charge((at - from) >> 2);
    return at;
  }

  /** Where an item that leaves no choice ends, or -1. */
  private step(item: Item, at: number): number {
    const { subject, bounds } = this;
    switch (item.kind) {
      case 'set':
        return at < subject.length && item.set[subject.charCodeAt(at)] ? at + 1 : -1;
      case 'open':
      case 'position':
        return (bounds[item.capture * 2] = at);
      case 'close':
        return (bounds[item.capture * 2 + 1] = at);
      case 'again': {
        const text = this.capture(item.capture);
        if (typeof text !== 'string') return -1;
        charge(text.length >> 4);
        return subject.startsWith(text, at) ? at + text.length : -1;
      }
      case 'frontier':
        return !item.set[subject.charCodeAt(at - 1) || 0] && item.set[subject.charCodeAt(at) || 0] ? at : -1;
      case 'balance':
        return this.balanced(at, item.open, item.close);
      case 'end':
        return at === subject.length ? at : -1;
      case 'malformed':
        throw failure(item.message);
    }
  }

  private balanced(from: number, open: number, close: number): number {
    const { subject } = this;
    if (subject.charCodeAt(from) !== open) return -1;
    let depth = 1;
    let at = from + 1;
    while (depth > 0 && at < subject.length) {
      const byte = subject.charCodeAt(at++);
      depth += byte === close ? -1 : byte === open ? 1 : 0;
    }
    charge((at - from) >> 2);
    return depth === 0 ? at : -1;
  }
}
