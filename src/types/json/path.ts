import { cut } from '../../protocol/bytes';
import { type Bytes, ReplyError } from '../../protocol/reply';
import { numberOf, requireUtf8 } from './parse';
import type { Json } from './value';

export type Step =
  | { kind: 'names'; names: Bytes[] }
  | { kind: 'indexes'; indexes: number[] }
  | { kind: 'slice'; start: number; end: number; stride: number }
  | { kind: 'filter'; condition: Condition }
  | { kind: 'children' }
  | { kind: 'descendants' };

export type Comparator = '==' | '!=' | '<' | '<=' | '>' | '>=' | '=~';

export type Operand = { kind: 'literal'; value: Json } | { kind: '@' | '$'; steps: Step[] };

export type Condition =
  | { kind: '||' | '&&'; parts: Condition[] }
  | { kind: 'exists'; operand: Operand }
  | { kind: 'compare'; comparator: Comparator; left: Operand; right: Operand };

const MAX_FILTER_DEPTH = 128;

// eslint-disable-next-line no-control-regex -- a bare name holds no control character
const NAME = /[^\x00-\x20.[\]()*,'"<>=!&|?]+/y;
const INDEX = /-?\d+/y;
const STRIDE = /0*[1-9]\d*/y;
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d+)?/y;
const WORD = /true|false|null/y;
const COMPARATOR = /[=!<>]=|=~|[<>]/y;
const ESCAPED = /\\([\\'"])/g;

/** A path in either syntax. Its text is parsed on first use, as Redis looks at the key before the path. */
export class JsonPath {
  /** A legacy path stands for one value, and a JSONPath for a list of them. */
  readonly isLegacy: boolean;
  /** The path in JSONPath syntax, as errors show it. */
  readonly normalized: Bytes;
  private parsed: Step[] | undefined;

  constructor(readonly text: Bytes) {
    this.isLegacy = !(text === '$' || text.startsWith('$.') || text.startsWith('$['));
    if (!this.isLegacy) this.normalized = text;
    else if (text === '.') this.normalized = '$';
    else this.normalized = text.startsWith('.') ? `$${text}` : `$.${text}`;
  }

  get isRoot(): boolean {
    return this.normalized === '$';
  }

  get steps(): Step[] {
    return (this.parsed ??= this.isRoot ? [] : new PathParser(this.normalized).path());
  }
}

class PathParser {
  private at = 1;
  private depth = 0;

  constructor(private readonly text: Bytes) {}

  path(): Step[] {
    requireUtf8(this.text);
    const steps = this.steps();
    if (this.at < this.text.length) this.fail("'.', '..', '['");
    return steps;
  }

  private steps(): Step[] {
    const steps: Step[] = [];
    for (;;) {
      if (this.take('..')) steps.push({ kind: 'descendants' }, this.afterDot());
      else if (this.take('.')) steps.push(this.afterDot());
      else if (this.take('[')) steps.push(this.bracket());
      else return steps;
    }
  }

  private afterDot(): Step {
    if (this.take('*')) return { kind: 'children' };
    if (this.take('[')) return this.bracket();
    return { kind: 'names', names: [this.match(NAME) ?? this.fail("<string>, '*', '['")] };
  }

  private bracket(): Step {
    const step = this.selector();
    if (!this.take(']')) this.fail("']'");
    return step;
  }

  private selector(): Step {
    if (this.take('*')) return { kind: 'children' };
    if (this.take('?')) return { kind: 'filter', condition: this.condition() };
    const name = this.quoted();
    if (name !== undefined) {
      const names = [name];
      while (this.take(',')) names.push(this.quoted() ?? this.fail('<string>'));
      return { kind: 'names', names };
    }
    const first = this.match(INDEX);
    if (this.take(':')) {
      const end = this.match(INDEX) ?? Infinity;
      const stride = (this.take(':') && this.match(STRIDE)) || 1;
      return { kind: 'slice', start: +(first ?? 0), end: +end, stride: +stride };
    }
    const indexes = [+(first ?? this.fail("'<string>[,<string>,...]', '<number>', ['start:end:steps'], '*'"))];
    while (this.take(',')) indexes.push(+(this.match(INDEX) ?? this.fail('<number>')));
    return { kind: 'indexes', indexes };
  }

  private condition(): Condition {
    if (++this.depth > MAX_FILTER_DEPTH)
      throw new ReplyError(`ERR redis-double nests filters at most ${MAX_FILTER_DEPTH} deep`);
    const condition = this.joined('||', () => this.joined('&&', () => this.test()));
    this.depth--;
    return condition;
  }

  private joined(kind: '||' | '&&', part: () => Condition): Condition {
    const parts = [part()];
    while (this.take(kind)) parts.push(part());
    return parts.length === 1 ? parts[0] : { kind, parts };
  }

  private test(): Condition {
    if (this.take('(')) {
      const inner = this.condition();
      return this.take(')') ? inner : this.fail("')', '&&', '||'");
    }
    const left = this.operand();
    const comparator = this.match(COMPARATOR) as Comparator | undefined;
    return comparator
      ? { kind: 'compare', comparator, left, right: this.operand() }
      : { kind: 'exists', operand: left };
  }

  private operand(): Operand {
    if (this.take('@')) return { kind: '@', steps: this.steps() };
    if (this.take('$')) return { kind: '$', steps: this.steps() };
    const number = this.match(NUMBER);
    if (number) return { kind: 'literal', value: numberOf(number, !/[.eE]/.test(number)) };
    const word = this.match(WORD);
    if (word) return { kind: 'literal', value: word === 'null' ? null : word === 'true' };
    return { kind: 'literal', value: this.quoted() ?? this.fail("'@', '$', <string>, <number>, true, false, null") };
  }

  /** A backslash escapes a quote or itself; any other stays, so that `"\d"` reaches a regular expression whole. */
  private quoted(): Bytes | undefined {
    const quote = this.take('"') ? '"' : this.take("'") ? "'" : undefined;
    if (!quote) return undefined;
    const { text, at: start } = this;
    while (this.at < text.length && text[this.at] !== quote) this.at += text[this.at] === '\\' ? 2 : 1;
    if (this.at >= text.length) this.fail(quote, text.length);
    return cut(text, start, this.at++).replace(ESCAPED, '$1');
  }

  private take(token: string): boolean {
    this.skipSpace();
    if (!this.text.startsWith(token, this.at)) return false;
    this.at += token.length;
    return true;
  }

  private match(pattern: RegExp): Bytes | undefined {
    this.skipSpace();
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? cut(this.text, this.at, (this.at = pattern.lastIndex)) : undefined;
  }

  private skipSpace(): void {
    while (this.text[this.at] === ' ') this.at++;
  }

  private fail(expected: string, at = this.at): never {
    const marked = `${this.text.slice(0, at)} ---->>>> ${this.text.slice(at)}`;
    throw new ReplyError(`Error occurred on position ${at}, "${marked}", expected one of the following: ${expected}.`);
  }
}
