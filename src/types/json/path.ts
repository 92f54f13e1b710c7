import { cut } from '../../protocol/bytes';
import { type Bytes, ReplyError } from '../../protocol/reply';
import { inError } from './errors';
import { requireUtf8 } from './parse';
import { isInteger, type Json } from './value';

export type Step =
  /** `written` has the same names with their escapes. */
  | { kind: 'names'; names: Bytes[]; written: Bytes[] }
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

const NAME = /[\w#$%+\-/:^`~]+/y;
/** Most paths are only names and indexes, and those need no parser. */
const SIMPLE_STEP = new RegExp(`\\.${NAME.source}|\\[(?:0|[1-9]\\d*)]`, 'g');
const INDEX = /-?(0|[1-9]\d*)/y;
const STRIDE = /[1-9]\d*/y;
const NUMBER = /-?(0|[1-9]\d*)(\.\d+)?/y;
const WORD = /true|false|null/y;
const COMPARATOR = /[=!<>]=|=~|[<>]/y;
const ESCAPED = /\\(.)/g;

const byNames = (written: Bytes[]): Step => ({
  kind: 'names',
  names: written.map((name) => (name.includes('\\') ? name.replace(ESCAPED, '$1') : name)),
  written,
});

/** An integer if it fits 64 bits with a sign. */
function numberOf(text: Bytes): bigint | number {
  const whole = text.length <= 20 && !text.includes('.') ? BigInt(text) : null;
  return isInteger(whole) ? whole : Number(text);
}

function simpleSteps(text: Bytes): Step[] | undefined {
  const parts = text.match(SIMPLE_STEP) ?? [];
  const steps: Step[] = [];
  let length = 1;
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (part[0] === '[') {
      steps.push({ kind: 'indexes', indexes: [+part.slice(1, -1)] });
    } else {
      const names = [cut(text, length + 1, length + part.length)];
      steps.push({ kind: 'names', names, written: names });
    }
    length += part.length;
  }
  return length === text.length ? steps : undefined;
}

class PathSyntaxError extends ReplyError {}

/** A path in either syntax. Its text is parsed on first use, as Redis looks at the key before the path. */
export class JsonPath {
  /** A legacy path stands for one value, and a JSONPath for a list of them. */
  readonly isLegacy: boolean;
  /** The path in JSONPath syntax, as errors show it. */
  readonly normalized: Bytes;
  private parsed: Step[] | undefined;

  constructor(readonly text: Bytes) {
    this.isLegacy = text[0] !== '$' || (text.length > 1 && text[1] !== '.' && text[1] !== '[');
    if (!this.isLegacy) this.normalized = text;
    else if (text === '.') this.normalized = '$';
    else this.normalized = text.startsWith('.') ? `$${text}` : `$.${text}`;
  }

  get isRoot(): boolean {
    return this.normalized === '$';
  }

  get steps(): Step[] {
    return (this.parsed ??= simpleSteps(this.normalized) ?? new PathParser(this.normalized).path());
  }

  /** A write does not undo the escape of a quote in a name, so it looks for a name with that backslash in it. */
  get stepsToWrite(): Step[] {
    if (!this.text.includes('\\')) return this.steps;
    const asWritten = (name: Bytes): Bytes => name.replaceAll('\\\\', '\\');
    return this.steps.map((step) => (step.kind === 'names' ? { ...step, names: step.written.map(asWritten) } : step));
  }

  /** Some commands pass over a malformed path. */
  get isValid(): boolean {
    try {
      return !!this.steps;
    } catch (problem) {
      if (problem instanceof PathSyntaxError) return false;
      throw problem;
    }
  }
}

class PathParser {
  private at = 1;
  private depth = 0;

  constructor(private readonly text: Bytes) {}

  path(): Step[] {
    requireUtf8(this.text);
    const steps = this.steps();
    if (this.at < this.text.length) this.fail("EOI, '..'");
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

  /** In a filter, the first step needs no dot. */
  private operandSteps(): Step[] {
    if (this.take('*')) return [{ kind: 'children' }, ...this.steps()];
    const name = this.match(NAME);
    return name === undefined ? this.steps() : [byNames([name]), ...this.steps()];
  }

  private afterDot(): Step {
    if (this.take('*')) return { kind: 'children' };
    if (this.take('[')) return this.bracket();
    return byNames([this.match(NAME) ?? this.fail("<string>, '*'")]);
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
      return byNames(names);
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
    if (this.take('@')) return { kind: '@', steps: this.operandSteps() };
    if (this.take('$')) return { kind: '$', steps: this.operandSteps() };
    const number = this.match(NUMBER);
    if (number) return { kind: 'literal', value: numberOf(number) };
    const word = this.match(WORD);
    if (word) return { kind: 'literal', value: word === 'null' ? null : word === 'true' };
    return { kind: 'literal', value: this.quoted() ?? this.fail("'@', '$', <string>, <number>, true, false, null") };
  }

  /** As it is written, less any spaces at its start. A backslash may stand only before the quote or another one. */
  private quoted(): Bytes | undefined {
    const quote = this.take('"') ? '"' : this.take("'") ? "'" : undefined;
    if (!quote) return undefined;
    const opening = this.at - 1;
    this.skipSpace();
    const { text, at: start } = this;
    for (; text[this.at] !== quote; this.at++) {
      const isBadEscape = text[this.at] === '\\' && text[++this.at] !== quote && text[this.at] !== '\\';
      if (isBadEscape || this.at >= text.length) this.fail('<string>', opening);
    }
    return cut(text, start, this.at++);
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
    const rest = at < this.text.length ? `---->>>> ${this.text.slice(at)}` : '<<<<----';
    const marked = `${this.text.slice(0, at)} ${rest}`;
    throw new PathSyntaxError(
      `Error occurred on position ${at}, "${inError(marked)}", expected one of the following: ${expected}.`,
    );
  }
}
