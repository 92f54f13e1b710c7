import { formatFixed } from '../../../data/printf';
import type { Bytes } from '../../../protocol/reply';
import { METERS_PER_UNIT } from '../../../types/geo/distance';
import { fail, parseNumber } from '../arguments';
import { isSearchableText } from '../schema/definition';
import type { Range } from '../store/numbers';
import type { SearchIndex } from '../store/search-index';
import { lowerCase, unescape } from '../text/words';
import { END, type Lexer, type Token } from './lexer';
import { ALL_FIELDS, Node, type Circle, type Parsed } from './nodes';

const MAX_DEPTH = 250;
const MAX_EDITS = 3;

const VECTOR_ATTRIBUTES = ['ef_runtime', 'epsilon', 'hybrid_policy', 'batch_size'];

export interface QueryContext {
  readonly index: SearchIndex;
  readonly stopWords: ReadonlySet<Bytes>;
  readonly parameters?: ReadonlyMap<Bytes, Bytes>;
}

export const numberIn = ({ text }: Token): number => Number(text) || Number(text.replace(/inf/i, 'Infinity'));

export function rangeNode(field: Bytes, range: Range): Node {
  return new Node({ kind: 'range', field, range });
}

export function checkRange(field: Bytes, { min, max, excludesMin, excludesMax }: Range): void {
  if (min <= max) return;
  const bounds = `${excludesMin ? '(' : ''}${formatFixed(min, 6)} ${excludesMax ? '(' : ''}${formatFixed(max, 6)}`;
  fail(`Invalid numeric range (min > max): @${field}:[${bounds}]`);
}

export function checkCircle({ longitude, latitude, radius, unit }: Circle): void {
  if (!METERS_PER_UNIT.has(unit)) fail('Invalid GeoFilter unit');
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) fail('Invalid GeoFilter lat/lon');
  if (radius <= 0) fail('Invalid GeoFilter radius');
}

function parseBoolean(value: Bytes): boolean | undefined {
  return /^(true|1)$/i.test(value) ? true : /^(false|0)$/i.test(value) ? false : undefined;
}

function applyAttribute(node: Node, name: Bytes, value: Bytes): void {
  const refuse = (): never => fail(`Invalid value (${value}) for \`${name}\``);
  const word = name.toLowerCase();
  const number = parseNumber(value) ?? NaN;
  const { content } = node;
  if (word === 'weight') node.weight = number >= 0 ? number : refuse();
  else if (word === 'slop') node.slop = Number.isInteger(number) && number >= -1 ? number : refuse();
  else if (word === 'inorder') node.isInOrder = parseBoolean(value) ?? refuse();
  else if (word === 'phonetic') node.isPhonetic = parseBoolean(value) ?? refuse();
  else if (content.kind !== 'vector') fail(`Invalid attribute ${name}`);
  else if (VECTOR_ATTRIBUTES.includes(word)) content.options.push([name, value]);
  else if (word !== 'yield_distance_as') fail(`Invalid attribute ${name}`);
  else if (content.alias === undefined) content.alias = value;
  else fail(`Distance field was specified twice for vector query: ${content.alias} and ${value}`);
}

const isOpen = (node: Node, kind: string): boolean => node.content.kind === kind && node.fields === ALL_FIELDS;

/** What the grammars of the dialects share. */
export abstract class Parser {
  private depth = 0;

  constructor(
    protected readonly lexer: Lexer,
    protected readonly context: QueryContext,
  ) {}

  parse(): Parsed {
    if (this.kind === END) return undefined;
    const root = this.query();
    this.lexer.expect(END);
    return root;
  }

  protected abstract query(): Parsed;
  /** Reads a token that may stand for one word, and gives its text. */
  protected abstract anyWord(): Bytes;

  protected get kind(): string {
    return this.lexer.token.kind;
  }

  protected nested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH) fail('Parser stack overflow. Try moving nested parentheses more to the left');
    const parsed = parse();
    this.depth--;
    return parsed;
  }

  protected word(text: Bytes, isVerbatim = false): Node {
    return new Node({ kind: 'word', text: lowerCase(unescape(text)), isVerbatim });
  }

  protected affix({ kind }: Token, text: Bytes): Node {
    return new Node({ kind: 'affix', text, isPrefix: kind !== 'suffix', isSuffix: kind !== 'prefix' });
  }

  protected fuzzy(): Node {
    let edits = 0;
    while (edits < MAX_EDITS && this.lexer.take('%')) edits++;
    const text = lowerCase(unescape(this.anyWord()));
    for (let i = 0; i < edits; i++) this.lexer.expect('%');
    return new Node({ kind: 'fuzzy', text, edits });
  }

  protected wrap(kind: 'not' | 'optional', child: Parsed): Parsed {
    return child && new Node({ kind }, [child]);
  }

  /** Adds to a group of the same kind where there is one, on the left or, if it `commutes`, on the right. */
  protected join(kind: 'and' | 'or', left: Parsed, right: Parsed, commutes: boolean): Parsed {
    if (!left || !right) return left ?? right;
    const isReversed = commutes && !isOpen(left, kind) && isOpen(right, kind);
    const group = isReversed ? right : isOpen(left, kind) ? left : new Node({ kind }, [left]);
    group.children.push(isReversed ? left : right);
    return group;
  }

  protected maskOf(names: readonly Token[]): bigint {
    const attributes = names.map(({ text }) => this.context.index.attribute(text));
    return attributes.reduce((mask, known) => (known && isSearchableText(known.field) ? mask | known.bit : mask), 0n);
  }

  /** What follows `=>`. */
  protected attributes(node: Parsed): void {
    const { lexer } = this;
    const pairs: [Bytes, Bytes][] = [];
    lexer.expect('{');
    do {
      const name = lexer.take('parameter');
      if (!name) continue;
      lexer.expect(':');
      pairs.push([name.text, this.attributeValue()]);
    } while (lexer.take(';'));
    lexer.expect('}');
    if (node) for (const [name, value] of pairs) applyAttribute(node, name, value);
  }

  protected attributeValue(): Bytes {
    return this.anyWord();
  }
}
