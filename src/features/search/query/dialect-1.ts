import type { Bytes } from '../../../protocol/reply';
import { lowerCase } from '../text/words';
import { Node, type Parsed } from './nodes';
import { numberIn, Parser, rangeNode } from './parser';

const AFFIXES = ['prefix', 'suffix', 'infix'];
const STARTS = ['word', 'number', '(', 'field', '%', '"', '-', '~', ...AFFIXES];

// Which tokens carry an expression on, by where it stands. So `-a b` denies both words, and `@f:a|b` restricts both.
const ANYWHERE = new Set([...STARTS, '|']);
const AFTER_TILDE = new Set([...ANYWHERE].filter((kind) => kind !== '~'));
const AFTER_MINUS = new Set([...AFTER_TILDE].filter((kind) => kind !== '-' && kind !== '"'));
const ALTERNATIVES = new Set(['|']);
const NOTHING = new Set<string>();

/** The grammar of dialect 1, which refuses no field names and has no parameters. */
export class Dialect1 extends Parser {
  protected query(): Parsed {
    return this.lexer.take('*') ? new Node({ kind: 'all' }) : this.expression(ANYWHERE);
  }

  protected anyWord(): Bytes {
    return this.lexer.expect('word', 'number').text;
  }

  protected override attributeValue(): Bytes {
    return this.term();
  }

  private get isAtStopWord(): boolean {
    return this.kind === 'word' && this.context.stopWords.has(lowerCase(this.lexer.token.text));
  }

  private get isAtTerm(): boolean {
    return this.kind === 'number' || (this.kind === 'word' && !this.isAtStopWord);
  }

  private term(): Bytes {
    return this.isAtTerm ? this.lexer.advance().text : this.lexer.refuse();
  }

  private expression(continuations: ReadonlySet<string>): Parsed {
    return this.nested(() => {
      let left = this.operand();
      for (;;) {
        if (this.lexer.take('=>')) this.attributes(left);
        else if (!continuations.has(this.kind)) return left;
        else if (this.lexer.take('|')) left = this.join('or', left, this.expression(NOTHING), false);
        else left = this.join('and', left, this.expression(ALTERNATIVES), false);
      }
    });
  }

  private operand(): Parsed {
    const { lexer, kind } = this;
    if (this.isAtTerm) return this.run(this.term(), 'bare');
    if (kind === '%') return this.fuzzy();
    if (kind === 'field') return this.restricted();
    if (kind === '"') return this.quoted();
    const token = lexer.expect(...STARTS);
    if (kind === 'word') return undefined;
    if (kind === '-') return this.wrap('not', this.expression(AFTER_MINUS));
    if (kind === '~') return this.wrap('optional', this.expression(AFTER_TILDE));
    if (kind !== '(') return this.affix(token, token.text);
    const inner = this.expression(ANYWHERE);
    lexer.expect(')');
    return inner;
  }

  /** Words that follow one another are one operand. A stop word ends it, except in quotes or a tag after two words. */
  private run(first: Bytes, place: 'bare' | 'quotes' | 'tag'): Node {
    if (!this.isAtTerm) return this.word(first, place === 'quotes');
    const kind = place === 'quotes' ? 'phrase' : 'and';
    const words = [this.word(first)];
    while (this.kind === 'word' || (this.kind === 'number' && (place !== 'bare' || words.length === 1))) {
      if (!this.isAtStopWord) words.push(this.word(this.term()));
      else if (place === 'bare') break;
      else this.lexer.advance();
    }
    return new Node({ kind }, words);
  }

  private quoted(): Node {
    this.lexer.advance();
    const node = this.run(this.term(), 'quotes');
    this.lexer.expect('"');
    return node;
  }

  private restricted(): Parsed {
    const { lexer } = this;
    const names = [lexer.advance()];
    while (lexer.take('|')) names.push(this.isAtTerm ? lexer.advance() : lexer.refuse());
    lexer.expect(':');
    const field = names[0].text;
    const opening = names.length === 1 && (lexer.take('{') ?? lexer.take('['));
    if (!opening) return this.expression(ALTERNATIVES)?.restrict(this.maskOf(names));
    const condition = opening.kind === '{' ? this.tags(field) : this.bracketed(field);
    // On a field that the schema lacks, it is dropped as a stop word is.
    return this.context.index.attribute(field) && condition;
  }

  /** The closing brace is optional, and the list goes on past it. */
  private tags(field: Bytes): Node {
    const { lexer } = this;
    const tags: Node[] = [];
    do {
      const isTerm = this.isAtTerm;
      const token = lexer.expect('word', 'number', ...AFFIXES);
      if (AFFIXES.includes(token.kind)) tags.push(this.affix(token, token.text));
      else
        tags.push(isTerm && this.isAtTerm ? this.run(token.text, 'tag') : new Node({ kind: 'word', text: token.text }));
      while (lexer.take('}'));
    } while (lexer.take('|'));
    return new Node({ kind: 'tag', field }, tags);
  }

  private bound(): [value: number, isExcluded: boolean] {
    let [sign, isExcluded] = [1, false];
    while (this.kind !== 'number') {
      if (this.lexer.expect('(', '-').kind === '(') isExcluded = true;
      else sign = -sign;
    }
    return [sign * numberIn(this.lexer.advance()), isExcluded];
  }

  private bracketed(field: Bytes): Node {
    const [[min, excludesMin], [max, excludesMax]] = [this.bound(), this.bound()];
    if (this.lexer.take(']')) return rangeNode(field, { min, max, excludesMin, excludesMax });
    const [radius] = this.bound();
    const unit = (this.kind === 'word' ? this.term() : this.lexer.refuse()).toLowerCase();
    this.lexer.expect(']');
    return new Node({ kind: 'circle', field, circle: { longitude: min, latitude: max, radius, unit } });
  }
}
