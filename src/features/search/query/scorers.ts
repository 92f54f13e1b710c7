import { formatFixed } from '../../../data/printf';
import { status, type Bytes, type Reply } from '../../../protocol/reply';
import { fail } from '../arguments';
import type { Doc } from '../store/doc';
import type { SearchIndex } from '../store/search-index';
import { OptionalMatcher, reasonsOf, WordMatcher, type Matcher, type OrMatcher } from './matchers';
import { spreadOf } from './nearness';

const { floor, fround, log, log2, max, min, tanh } = Math;

// The constants of Okapi BM25 (Robertson and Spärck Jones). Redis holds them as 32-bit floats, which shows in a score.
const K1 = fround(1.2);
const K1_PLUS_1 = fround(K1 + 1);
const B = 0.75;

export interface ScorerOptions {
  readonly name: Bytes;
  readonly payload?: Bytes;
  readonly stretch: number;
}

export interface Scorer {
  /** The matcher must stand on the document. */
  score(doc: Doc): number;
  explain(doc: Doc): Reply;
}

/** How one scorer values the parts of a query, and then the document. A leaf is a part that has no parts. */
interface Formula {
  leaf(leaf: Matcher, weight: number, frequency: number, doc: Doc): number;
  describeLeaf(leaf: Matcher, weight: string, frequency: number, value: string, doc: Doc): string;
  describeGroup(weight: string, sum: string, value: string): string;
  /** Whether alternatives count as the best of them, not as their sum. */
  readonly takesBest?: boolean;
  finish(value: number, doc: Doc): number;
  describe(value: number, doc: Doc, parts: Reply): Reply;
}

const two = (value: number): string => (Number.isNaN(value) ? 'nan' : formatFixed(value, 2));
const line = (text: string, ...parts: Reply[]): Reply => [status(text), parts];

/** Documents that are gone still count among those with a word. If that makes them too many, Redis's count wraps. */
function rarity(total: number, having: number): number {
  const others = having > total ? 2 ** 64 : total - having;
  return log(fround(1 + fround(fround(others + 0.5) / fround(having + 0.5))));
}

export const coarseRarity = (index: SearchIndex, leaf: Matcher): number =>
  leaf instanceof WordMatcher ? floor(log2(1 + (index.byKey.size + 1) / max(leaf.size, 1))) : 1;

const averageLength = ({ totalLength, byKey }: SearchIndex): number => totalLength / byKey.size;

class StandardBm25 implements Formula {
  private readonly average: number;

  constructor(private readonly index: SearchIndex) {
    this.average = averageLength(index);
  }

  leaf(leaf: Matcher, weight: number, frequency: number, doc: Doc): number {
    const rare = leaf.rarity || this.rarityOf(leaf);
    if (rare === undefined) return 0;
    return (weight * rare * frequency * K1_PLUS_1) / (frequency + K1 * (1 - B + (B * doc.length) / this.average));
  }

  describeLeaf(leaf: Matcher, weight: string, frequency: number, value: string, doc: Doc): string {
    const rare = this.rarityOf(leaf);
    if (rare === undefined) return 'Irrelevant token -> score is 0';
    const f = two(frequency);
    return `${leaf instanceof WordMatcher ? leaf.postings.text : '*'}: (${value} = Weight ${weight} * IDF ${two(rare)} * (F ${f} * (k1 1.2 + 1)) / (F ${f} + k1 1.2 * (1 - b 0.75 + b 0.75 * Doc Len ${doc.length} / Average Doc Len ${two(this.average)})))`;
  }

  describeGroup(weight: string, sum: string): string {
    return `(Weight ${weight} * children BM25 ${sum})`;
  }

  finish(value: number, doc: Doc): number {
    return doc.score * value;
  }

  describe(value: number, doc: Doc, parts: Reply): Reply {
    return line(`Final BM25 : words BM25 ${two(value)} * document score ${two(doc.score)}`, parts);
  }

  /** Undefined for a range, a negation and their like, which add nothing. */
  private rarityOf(leaf: Matcher): number | undefined {
    if (leaf instanceof WordMatcher) return (leaf.rarity ||= rarity(this.index.byKey.size, leaf.size));
    return leaf.type === 'WILDCARD' ? 1 : undefined;
  }
}

class BoundedBm25 extends StandardBm25 {
  constructor(
    index: SearchIndex,
    private readonly stretch: number,
  ) {
    super(index);
  }

  override finish(value: number, doc: Doc): number {
    return tanh((1 / this.stretch) * super.finish(value, doc));
  }

  override describe(value: number, doc: Doc, parts: Reply): Reply {
    return line(
      `Final Normalized BM25 : tanh(stretch factor 1/${this.stretch} * Final BM25 ${two(super.finish(value, doc))})`,
      super.describe(value, doc, parts),
    );
  }
}

function olderBm25(index: SearchIndex, root: Matcher): Formula {
  const average = averageLength(index);
  return {
    leaf: (leaf, weight, f) => (weight * coarseRarity(index, leaf) * f) / (f + K1 * (0.5 + 0.5 * average)),
    describeLeaf(leaf, weight, f, value) {
      const isWord = leaf instanceof WordMatcher;
      if (!isWord && f === 0) return 'Frequency 0 -> value 0';
      const rare = isWord ? ` * IDF ${two(coarseRarity(index, leaf))}` : '';
      return `(${value} = Weight ${weight}${rare} * F ${f} / (F ${f} + k1 1.2 * (1 - b 0.5 + b 0.5 * Average Len ${two(average)})))`;
    },
    describeGroup: (weight, sum) => `(Weight ${weight} * children BM25 ${sum})`,
    finish: (value, doc) => (doc.score * value) / spreadOf(root),
    describe: (value, doc, parts) =>
      line(`Final BM25 : words BM25 ${two(value)} * document score ${two(doc.score)} / slop ${spreadOf(root)}`, parts),
  };
}

const tfidf =
  (normName: string, normOf: (doc: Doc) => number) =>
  (index: SearchIndex, root: Matcher): Formula => ({
    leaf: (leaf, weight, frequency) => weight * frequency * coarseRarity(index, leaf),
    describeLeaf: (leaf, weight, frequency, value) =>
      `(TFIDF ${value} = Weight ${weight} * ${leaf instanceof WordMatcher ? `TF ${frequency} * IDF ${two(coarseRarity(index, leaf))}` : `Frequency ${frequency}`})`,
    describeGroup: (weight, sum) => `(Weight ${weight} * total children TFIDF ${sum})`,
    finish: (value, doc) => (normOf(doc) === 0 ? 0 : (doc.score * value) / normOf(doc) / spreadOf(root)),
    describe(value, doc, parts) {
      if (doc.score === 0) return status('Document score is 0');
      if (normOf(doc) === 0) return status(`Document ${normName} is 0`);
      return line(
        `Final TFIDF : words TFIDF ${two(value)} * document score ${two(doc.score)} / norm ${normOf(doc)} / slop ${spreadOf(root)}`,
        parts,
      );
    },
  });

const DISMAX: Formula = {
  leaf: (_, weight, frequency) => weight * frequency,
  describeLeaf: (_, weight, frequency, value) => `DISMAX ${value} = Weight ${weight} * Frequency ${frequency}`,
  describeGroup: (weight, sum, value) => `${value} = Weight ${weight} * children DISMAX ${sum}`,
  takesBest: true,
  finish: (value) => value,
  describe: (_value, _doc, parts) => parts,
};

const FORMULAS = new Map<Bytes, (index: SearchIndex, root: Matcher, options: ScorerOptions) => Formula>([
  ['BM25STD', (index) => new StandardBm25(index)],
  ['BM25STD.TANH', (index, _, { stretch }) => new BoundedBm25(index, stretch)],
  ['BM25', olderBm25],
  ['TFIDF', tfidf('max frequency', (doc) => doc.maxFrequency)],
  ['TFIDF.DOCNORM', tfidf('length', (doc) => doc.length)],
  ['DISMAX', () => DISMAX],
]);

/** Adds up the reasons why the root stands on a document. What is optional takes the weight of its `~`. */
class TreeScorer implements Scorer {
  private readonly countsWords: boolean;

  constructor(
    private readonly formula: Formula,
    private readonly root: Matcher,
    { definition }: SearchIndex,
  ) {
    this.countsWords = !definition.flags.has('NOFREQS');
  }

  score(doc: Doc): number {
    return this.formula.finish(this.worthOf(this.root, this.root.weight, doc), doc);
  }

  explain(doc: Doc): Reply {
    const { root } = this;
    return this.formula.describe(this.worthOf(root, root.weight, doc), doc, this.describe(root, root.weight, doc));
  }

  private frequencyOf(leaf: Matcher): number {
    return this.countsWords ? leaf.frequency : min(leaf.frequency, 1);
  }

  private worthOf(matcher: Matcher, weight: number, doc: Doc): number {
    const { formula, countsWords } = this;
    const { id, type } = matcher;
    let { children } = matcher;
    if (children.length === 0) return formula.leaf(matcher, weight, this.frequencyOf(matcher), doc);
    let takesBest = false;
    if (type === 'UNION') {
      const sole = (matcher as OrMatcher).soleReason;
      if (sole) return weight * this.worthOf(sole, sole.weight, doc);
      takesBest = formula.takesBest === true;
      children = (matcher as OrMatcher).candidates;
    } else if (type === 'OPTIONAL') {
      return children[0].id === id ? this.worthOf(children[0], weight, doc) : 0;
    }
    let total = 0;
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (child.id !== id) continue;
      const value =
        countsWords && child.type === 'TEXT'
          ? formula.leaf(child, child.weight, child.frequency, doc)
          : this.worthOf(child, child.weight, doc);
      total = takesBest ? max(total, value) : total + value;
    }
    return weight * total;
  }

  private describe(matcher: Matcher, weight: number, doc: Doc): Reply {
    const { formula } = this;
    const reasons = reasonsOf(matcher);
    if (matcher instanceof OptionalMatcher) {
      if (reasons.length > 0) return this.describe(reasons[0], weight, doc);
      return status(formula.describeLeaf(matcher, two(0), 1, two(0), doc));
    }
    const value = two(this.worthOf(matcher, weight, doc));
    if (matcher.children.length === 0) {
      return status(formula.describeLeaf(matcher, two(weight), this.frequencyOf(matcher), value, doc));
    }
    const parts = reasons.map((reason) => this.describe(reason, reason.weight, doc));
    return line(formula.describeGroup(two(weight), two(this.worthOf(matcher, 1, doc)), value), ...parts);
  }
}

function hamming(payload: Bytes = ''): Scorer {
  const differingBits = (doc: Doc): number | undefined => {
    if (!doc.payload || doc.payload.length !== payload.length) return undefined;
    let count = 0;
    for (let i = 0; i < payload.length; i++) {
      for (let bits = payload.charCodeAt(i) ^ doc.payload.charCodeAt(i); bits > 0; bits >>= 1) count += bits & 1;
    }
    return count;
  };
  return {
    score: (doc) => 1 / (1 + (differingBits(doc) ?? Infinity)),
    explain(doc) {
      const count = differingBits(doc);
      if (count === undefined) return status('Payloads provided to scorer vary in length');
      return status(
        `String length is ${payload.length}. Bit count is ${count}. Result is (1 / count + 1) = ${two(1 / (1 + count))}`,
      );
    },
  };
}

export function makeScorer(index: SearchIndex, root: Matcher, options: ScorerOptions): Scorer {
  const { name } = options;
  if (name === 'HAMMING') return hamming(options.payload);
  if (name === 'DOCSCORE')
    return { score: (doc) => doc.score, explain: (doc) => status(`Document's score is ${two(doc.score)}`) };
  const formula = FORMULAS.get(name) ?? fail(`No such scorer ${name}`);
  return new TreeScorer(formula(index, root, options), root, index);
}
