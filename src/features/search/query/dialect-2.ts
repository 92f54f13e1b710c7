import type { Bytes } from '../../../protocol/reply';
import { fail, parseNumber } from '../arguments';
import type { FieldType } from '../schema/definition';
import type { Range } from '../store/numbers';
import { RELATIONS, type Relation } from '../store/shapes';
import { isSeparatorAt, lowerCase } from '../text/words';
import type { Token } from './lexer';
import { Node, type Parsed } from './nodes';
import { numberIn, Parser, rangeNode } from './parser';

const AFFIXES = ['prefix', 'suffix', 'infix'];
const NUMBERS = ['number', 'size'];
const WORDS = ['word', 'empty', 'as', 'ismissing', 'parameter', ...NUMBERS];
const TAG_WORDS = [...WORDS, 'quoted'];

/** These join the operand before them, ahead of any `-`, `~` or `@field:` that it has. */
const CLINGING = new Set(['%', 'pattern', 'parameter', 'as', ...NUMBERS, ...AFFIXES]);
const TEXT_STARTS = new Set([...CLINGING, 'word', 'ismissing', 'empty', 'quoted', '"', '(', '-', '~']);

const COMPARISONS: Partial<Record<string, (value: number) => Range>> = {
  '==': (value) => ({ min: value, max: value }),
  '!=': (value) => ({ min: value, max: value }),
  '>': (min) => ({ min, max: Infinity, excludesMin: true }),
  '>=': (min) => ({ min, max: Infinity }),
  '<': (max) => ({ min: -Infinity, max, excludesMax: true }),
  '<=': (max) => ({ min: -Infinity, max }),
};

const near = ({ offset, text }: Token): string => `at offset ${offset} near ${text}`;

function wordsInQuotes(text: Bytes): Bytes[] {
  const words: Bytes[] = [];
  for (let start = 0, at = 0; at <= text.length; at++) {
    if (text[at] === '\\' && at + 1 < text.length) {
      at++;
    } else if (at === text.length || (isSeparatorAt(text, at) && text[at] !== '$')) {
      if (at > start) words.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return words;
}

/** The grammar of dialects 2 to 4. Where `isTextOnly`, as after `@field:`, no other field may be named. */
export class Dialect2 extends Parser {
  /** How many fields have been named. An operand that did not raise it is text alone. */
  private fieldsNamed = 0;
  /** A parameter's error is given only if the syntax is sound. */
  private complaint?: Bytes = undefined;
  /** Set while the first operand is read, which alone may be the filter of a KNN search. */
  private isFirst = true;
  private nearest?: Node = undefined;

  override parse(): Parsed {
    const root = super.parse();
    return this.complaint === undefined ? root : fail(this.complaint);
  }

  protected query(): Parsed {
    const { lexer } = this;
    const opened = lexer.countBeforeStar();
    if (opened < 0) return this.alternatives(false);
    for (let i = 0; i <= opened; i++) lexer.advance();
    for (let i = 0; i < opened; i++) lexer.expect(')');
    return lexer.take('=>') ? this.nearestNeighbours(undefined) : new Node({ kind: 'all' });
  }

  protected anyWord(): Bytes {
    return this.textOf(this.lexer.expect(...WORDS));
  }

  protected override attributeValue(): Bytes {
    const { text, isParameter } = this.lexer.expect(...WORDS);
    return isParameter ? (this.context.parameters?.get(text) ?? fail(`No such parameter \`${text}\``)) : text;
  }

  private complain(message: Bytes): 0 {
    this.complaint ??= message;
    return 0;
  }

  private textOf({ text, isParameter }: Token): Bytes {
    if (!isParameter) return text;
    return this.context.parameters?.get(text) ?? `${this.complain(`No such parameter \`${text}\``)}`;
  }

  private alternatives(isTextOnly: boolean): Parsed {
    const { fieldsNamed } = this;
    let left = this.conjunction(isTextOnly);
    for (let count = 1; !this.nearest && this.lexer.take('|'); count++) {
      // A third alternative must be text if the first two were. A field may then follow the whole list.
      const staysText = count > 1 && fieldsNamed === this.fieldsNamed;
      left = this.join('or', left, this.conjunction(isTextOnly || staysText), true);
      if (staysText && !isTextOnly) left = this.continueConjunction(left, false);
    }
    return left;
  }

  private conjunction(isTextOnly: boolean): Parsed {
    return this.continueConjunction(this.operand(isTextOnly), isTextOnly);
  }

  private continueConjunction(first: Parsed, isTextOnly: boolean): Parsed {
    let left = first;
    while (!this.nearest && (TEXT_STARTS.has(this.kind) || (!isTextOnly && this.isAtField))) {
      left = this.join('and', left, this.operand(isTextOnly), true);
    }
    return left;
  }

  private get isAtField(): boolean {
    return this.kind === 'field' || this.kind === 'ismissing';
  }

  /** With `yieldsToKnn`, a `=>[` is left for the caller. Straight after `@field:`, it `isScoped` and attributes end it. */
  private operand(isTextOnly: boolean, yieldsToKnn = false, isScoped = false): Parsed {
    const { lexer, isFirst } = this;
    this.isFirst = false;
    let node = this.nested(() => (this.isAtField && !isTextOnly ? this.condition(isFirst) : this.primary(isTextOnly)));
    for (;;) {
      if (CLINGING.has(this.kind)) {
        const right = this.nested(() => this.operand(isTextOnly, yieldsToKnn || isFirst));
        node = this.join('and', node, right, true);
      } else if ((yieldsToKnn && lexer.isBeforeBracket) || !lexer.take('=>')) {
        return node;
      } else if (isFirst && this.kind === '[') {
        return (this.nearest = this.nearestNeighbours(node));
      } else {
        this.attributes(node);
        if (isScoped) return node;
      }
    }
  }

  private primary(isTextOnly: boolean): Parsed {
    const { lexer, kind } = this;
    if (kind === '%') return this.fuzzy();
    if (!TEXT_STARTS.has(kind)) lexer.refuse();
    const token = lexer.advance();
    if (kind === '-') return this.wrap('not', this.operand(isTextOnly));
    if (kind === '~') return this.wrap('optional', this.operand(isTextOnly));
    if (kind === '(' || kind === '"') {
      const inner =
        kind === '(' ? this.alternatives(isTextOnly) : this.word(this.textOf(lexer.expect('parameter')), true);
      lexer.expect(kind === '(' ? ')' : '"');
      return inner;
    }
    if (kind === 'quoted') {
      if (/^\$\w+$/.test(token.text))
        return this.word(this.textOf({ ...token, text: token.text.slice(1), isParameter: true }), true);
      return new Node(
        { kind: 'phrase' },
        wordsInQuotes(token.text).map((word) => this.word(word)),
      );
    }
    const text = this.textOf(token);
    if (kind === 'pattern') return new Node({ kind, text });
    if (AFFIXES.includes(kind)) return this.affix(token, token.isParameter ? lowerCase(text) : text);
    if (kind === 'parameter') return this.word(text, /^-?[\d.]/.test(text) && parseNumber(text) !== undefined);
    return this.context.stopWords.has(lowerCase(text)) ? undefined : this.word(text, NUMBERS.includes(kind));
  }

  private checked(name: Token, type?: FieldType): Bytes {
    const { field } = this.context.index.attribute(name.text) ?? fail(`Unknown field ${near(name)}`);
    if (type && field.type !== type) fail(`Expected a ${type} field ${near(name)}`);
    return field.name;
  }

  private fieldName(): Token {
    const name = this.kind === 'field' ? this.lexer.token : this.lexer.refuse();
    this.checked(name);
    return this.lexer.advance();
  }

  private condition(isFirst: boolean): Parsed {
    const { lexer } = this;
    this.fieldsNamed++;
    if (lexer.take('ismissing')) return this.missing();
    const name = this.fieldName();
    const compare = COMPARISONS[this.kind];
    if (compare) {
      const { kind } = lexer.advance();
      const [value] = this.bound('', false);
      const node = rangeNode(this.checked(name, 'NUMERIC'), compare(value));
      return kind === '!=' ? this.wrap('not', node) : node;
    }
    const names = [name];
    while (lexer.take('|')) {
      names.push(lexer.expect('word', 'empty', 'as', ...NUMBERS));
      for (const one of names.slice(-2)) this.checked(one, 'TEXT');
    }
    lexer.expect(':');
    if (names.length === 1 && lexer.take('{')) return this.tags(name);
    if (names.length === 1 && lexer.take('[')) return this.bracketed(name);
    const inner = this.operand(true, isFirst, true);
    this.checked(name, 'TEXT');
    return inner?.restrict(this.maskOf(names));
  }

  private missing(): Node {
    this.lexer.expect('(');
    const name = this.fieldName();
    this.lexer.expect(')');
    const field = this.checked(name);
    if (!this.context.index.attribute(field)?.field.flags.has('INDEXMISSING')) {
      fail(`'ismissing' requires defining the field with 'INDEXMISSING' ${near(name)}`);
    }
    return new Node({ kind: 'missing', field });
  }

  private tags(name: Token): Node {
    const tags: Node[] = [];
    do tags.push(this.tag());
    while (this.lexer.take('|'));
    this.lexer.expect('}');
    return new Node({ kind: 'tag', field: this.checked(name, 'TAG') }, tags);
  }

  private tag(): Node {
    const token = this.lexer.expect('pattern', ...TAG_WORDS, ...AFFIXES);
    const text = this.textOf(token);
    if (token.kind === 'pattern') return new Node({ kind: 'pattern', text });
    if (AFFIXES.includes(token.kind)) return this.affix(token, text);
    if (!TAG_WORDS.includes(this.kind)) return new Node({ kind: 'word', text });
    const words = [this.word(text)];
    while (TAG_WORDS.includes(this.kind)) words.push(this.word(this.textOf(this.lexer.advance())));
    return new Node({ kind: 'and' }, words);
  }

  /** A number, or a parameter that holds one. `side` names it in a range's error. */
  private bound(side: string, mayExclude: boolean): [value: number, isExcluded: boolean, token: Token] {
    const { lexer } = this;
    const isExcluded = mayExclude && !!lexer.take('(');
    let sign = 1;
    while (lexer.take('-')) sign = -sign;
    const token = lexer.expect('parameter', ...NUMBERS);
    if (!token.isParameter) return [sign * numberIn(token), isExcluded, token];
    const text = this.textOf(token);
    const value = parseNumber(text.replace(/^\(?\s*/, '') || '0');
    return [sign * (value ?? this.complain(`Bad ${side} range: ${text}`)), isExcluded, token];
  }

  private numberOf(token: Token, isValid: (value: number) => boolean = () => true): number {
    if (!token.isParameter) return numberIn(token);
    const text = this.textOf(token);
    const value = parseNumber(text);
    if (value !== undefined && isValid(value)) return value;
    return this.complain(`Invalid numeric value (${text}) for parameter \`${token.text}\``);
  }

  private bracketed(name: Token): Node {
    const { lexer } = this;
    if (this.kind === 'word') return this.shapeOrVectorRange(name);
    const { complaint } = this;
    const [min, excludesMin, first] = this.bound('lower', true);
    if (!excludesMin && lexer.take(']')) return rangeNode(this.checked(name, 'NUMERIC'), { min, max: min });
    const [max, excludesMax, second] = this.bound('upper', true);
    if (lexer.take(']')) return rangeNode(this.checked(name, 'NUMERIC'), { min, max, excludesMin, excludesMax });
    if (excludesMin || excludesMax) lexer.refuse();
    const [radius, , third] = this.bound('', false);
    this.complaint = complaint;
    for (const token of [first, second, third]) this.numberOf(token);
    const unit = this.anyWord().toLowerCase();
    lexer.expect(']');
    const circle = { longitude: min, latitude: max, radius, unit };
    return new Node({ kind: 'circle', field: this.checked(name, 'GEO'), circle });
  }

  private shapeOrVectorRange(name: Token): Node {
    const { lexer } = this;
    const command = lexer.advance();
    const word = command.text.toUpperCase();
    const isNegated = !!lexer.take('-');
    const first = lexer.expect('parameter', ...NUMBERS);
    if (first.isParameter && !isNegated && this.kind === ']') {
      if (!Object.hasOwn(RELATIONS, word)) {
        fail(`Syntax error: Expecting a geoshape predicate at offset ${first.offset}`);
      }
      lexer.advance();
      const field = this.checked(name, 'GEOSHAPE');
      return new Node({ kind: 'shape', field, relation: word as Relation, text: this.textOf(first) });
    }
    const vector = lexer.expect('parameter');
    lexer.expect(']');
    const field = this.checked(name, 'VECTOR');
    if (word !== 'VECTOR_RANGE') fail(`Syntax error: expecting vector similarity range command ${near(command)}`);
    const radius = (isNegated ? -1 : 1) * this.numberOf(first);
    return new Node({ kind: 'vector', field, radius, parameter: vector.text, blob: this.textOf(vector), options: [] });
  }

  /** What follows `=>` in `filter=>[KNN 10 @field $vector]`. */
  private nearestNeighbours(filter: Parsed): Node {
    const { lexer } = this;
    lexer.expect('[');
    const command = lexer.expect('word');
    const size = lexer.expect('size', 'parameter');
    const name = this.fieldName();
    const vector = lexer.expect('parameter');
    const field = this.checked(name, 'VECTOR');
    if (command.text.toUpperCase() !== 'KNN')
      fail(`Syntax error: Expecting Vector Similarity command ${near(command)}`);
    const count = this.numberOf(size, (value) => Number.isInteger(value) && value >= 0);
    const blob = this.textOf(vector);
    const options: [Bytes, Bytes][] = [];
    while (this.kind === 'word') options.push([lexer.advance().text, this.anyWord()]);
    const alias = lexer.take('as') && this.anyWord();
    lexer.expect(']');
    const search = {
      kind: 'vector',
      field,
      count,
      radius: Infinity,
      parameter: vector.text,
      blob,
      options,
      alias,
    } as const;
    const node = new Node(search, filter ? [filter] : []);
    if (lexer.take('=>')) this.attributes(node);
    return node;
  }
}
