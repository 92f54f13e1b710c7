import { formatFixed } from '../../../data/printf';
import { status, type Bytes, type Reply } from '../../../protocol/reply';
import { fail } from '../arguments';
import type { Doc } from '../store/doc';
import type { SearchIndex } from '../store/search-index';
import { AndMatcher, OptionalMatcher, OrMatcher, reasonsOf, WordMatcher, type Matcher } from './matchers';
import { spreadOf } from './nearness';

const { floor, fround, log, log2, max, tanh } = Math;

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

/** What a part of a query that has no parts adds. `word` is absent for a range, a negation and their like. */
interface Leaf {
  readonly word?: WordMatcher;
  readonly weight: number;
  readonly isEverything: boolean;
  frequency(): number;
}

/** How one scorer values the parts of a query, and then the document. */
interface Formula {
  leaf(leaf: Leaf): (doc: Doc) => number;
  describeLeaf(leaf: Leaf, value: string, doc: Doc): string;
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

export const coarseRarity = (index: SearchIndex, word?: WordMatcher): number =>
  word ? floor(log2(1 + (index.byKey.size + 1) / max(word.size, 1))) : 1;

const averageLength = ({ totalLength, byKey }: SearchIndex): number => totalLength / byKey.size;

function standardBm25(index: SearchIndex): Formula {
  const average = averageLength(index);
  const rarityOf = ({ word }: Leaf): number => (word ? rarity(index.byKey.size, word.size) : 1);
  return {
    leaf(leaf) {
      if (!leaf.word && !leaf.isEverything) return () => 0;
      const factor = leaf.weight * rarityOf(leaf);
      return ({ length }) => {
        const frequency = leaf.frequency();
        return (factor * frequency * K1_PLUS_1) / (frequency + K1 * (1 - B + (B * length) / average));
      };
    },
    describeLeaf(leaf, value, { length }) {
      if (!leaf.word && !leaf.isEverything) return 'Irrelevant token -> score is 0';
      const f = two(leaf.frequency());
      return `${leaf.word?.postings.text ?? '*'}: (${value} = Weight ${two(leaf.weight)} * IDF ${two(rarityOf(leaf))} * (F ${f} * (k1 1.2 + 1)) / (F ${f} + k1 1.2 * (1 - b 0.75 + b 0.75 * Doc Len ${length} / Average Doc Len ${two(average)})))`;
    },
    describeGroup: (weight, sum) => `(Weight ${weight} * children BM25 ${sum})`,
    finish: (value, doc) => doc.score * value,
    describe: (value, doc, parts) =>
      line(`Final BM25 : words BM25 ${two(value)} * document score ${two(doc.score)}`, parts),
  };
}

function boundedBm25(index: SearchIndex, _: Matcher, { stretch }: ScorerOptions): Formula {
  const inner = standardBm25(index);
  return {
    ...inner,
    finish: (value, doc) => tanh((1 / stretch) * inner.finish(value, doc)),
    describe: (value, doc, parts) =>
      line(
        `Final Normalized BM25 : tanh(stretch factor 1/${stretch} * Final BM25 ${two(inner.finish(value, doc))})`,
        inner.describe(value, doc, parts),
      ),
  };
}

function olderBm25(index: SearchIndex, root: Matcher): Formula {
  const average = averageLength(index);
  return {
    leaf(leaf) {
      const factor = leaf.weight * coarseRarity(index, leaf.word);
      return () => (factor * leaf.frequency()) / (leaf.frequency() + K1 * (0.5 + 0.5 * average));
    },
    describeLeaf({ word, weight, frequency }, value) {
      const f = frequency();
      if (!word && f === 0) return 'Frequency 0 -> value 0';
      const rare = word ? ` * IDF ${two(coarseRarity(index, word))}` : '';
      return `(${value} = Weight ${two(weight)}${rare} * F ${f} / (F ${f} + k1 1.2 * (1 - b 0.5 + b 0.5 * Average Len ${two(average)})))`;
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
    leaf(leaf) {
      const rare = coarseRarity(index, leaf.word);
      return () => leaf.weight * leaf.frequency() * rare;
    },
    describeLeaf: ({ word, weight, frequency }, value) =>
      `(TFIDF ${value} = Weight ${two(weight)} * ${word ? `TF ${frequency()} * IDF ${two(coarseRarity(index, word))}` : `Frequency ${frequency()}`})`,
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
  leaf: (leaf) => () => leaf.weight * leaf.frequency(),
  describeLeaf: ({ weight, frequency }, value) => `DISMAX ${value} = Weight ${two(weight)} * Frequency ${frequency()}`,
  describeGroup: (weight, sum, value) => `${value} = Weight ${weight} * children DISMAX ${sum}`,
  takesBest: true,
  finish: (value) => value,
  describe: (_value, _doc, parts) => parts,
};

const FORMULAS = new Map<Bytes, (index: SearchIndex, root: Matcher, options: ScorerOptions) => Formula>([
  ['BM25STD', standardBm25],
  ['BM25STD.TANH', boundedBm25],
  ['BM25', olderBm25],
  ['TFIDF', tfidf('max frequency', (doc) => doc.maxFrequency)],
  ['TFIDF.DOCNORM', tfidf('length', (doc) => doc.length)],
  ['DISMAX', () => DISMAX],
]);

const UNMATCHED: Leaf = { weight: 0, isEverything: false, frequency: () => 1 };

function leafOf(matcher: Matcher, weight: number, index: SearchIndex): Leaf {
  if (!(matcher instanceof WordMatcher)) {
    const frequency = ['NOT', 'VECTOR', 'MISSING', 'ID-LIST'].includes(matcher.type) ? 0 : 1;
    return { weight, isEverything: matcher.type === 'WILDCARD', frequency: () => frequency };
  }
  const term = index.definition.flags.has('NOFREQS') ? undefined : matcher.term;
  return {
    word: matcher,
    weight,
    isEverything: false,
    frequency: term ? () => term.frequencyAt(matcher.place) : () => 1,
  };
}

function scorerOf(formula: Formula, index: SearchIndex, root: Matcher): Scorer {
  const isGroup = (matcher: Matcher): boolean => matcher instanceof AndMatcher || matcher instanceof OrMatcher;

  // What is optional takes the weight of its `~` in place of its own.
  function compile(matcher: Matcher, weight = matcher.weight): (doc: Doc) => number {
    const { children } = matcher;
    if (matcher instanceof OptionalMatcher) {
      const matched = compile(children[0], weight);
      return (doc) => (children[0].id === matcher.id ? matched(doc) : 0);
    }
    if (!isGroup(matcher)) return formula.leaf(leafOf(matcher, weight, index));
    const parts = children.map((child) => compile(child));
    const choice = matcher instanceof OrMatcher ? matcher : undefined;
    const takesBest = formula.takesBest && choice;
    return (doc) => {
      if (choice?.isFirstAlone) return weight * parts[choice.firstPlace](doc);
      let total = 0;
      for (let i = 0; i < parts.length; i++) {
        if (children[i].id === matcher.id) total = takesBest ? max(total, parts[i](doc)) : total + parts[i](doc);
      }
      return weight * total;
    };
  }

  function describe(matcher: Matcher, doc: Doc, weight = matcher.weight): Reply {
    if (matcher instanceof OptionalMatcher) {
      const [child] = reasonsOf(matcher);
      return child ? describe(child, doc, weight) : status(formula.describeLeaf(UNMATCHED, two(0), doc));
    }
    const value = two(compile(matcher, weight)(doc));
    if (!isGroup(matcher)) return status(formula.describeLeaf(leafOf(matcher, weight, index), value, doc));
    const parts = reasonsOf(matcher).map((reason) => describe(reason, doc));
    return line(formula.describeGroup(two(weight), two(compile(matcher, 1)(doc)), value), ...parts);
  }

  const value = compile(root);
  return {
    score: (doc) => formula.finish(value(doc), doc),
    explain: (doc) => formula.describe(value(doc), doc, describe(root, doc)),
  };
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
  return scorerOf(formula(index, root, options), index, root);
}
