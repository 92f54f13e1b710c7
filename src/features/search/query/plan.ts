import type { Config } from '../../../kernel/config/definitions';
import { toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { METERS_PER_UNIT } from '../../../types/geo/distance';
import { fail } from '../arguments';
import type { FieldType } from '../schema/definition';
import type { NumberStore } from '../store/numbers';
import type { PlaceStore } from '../store/places';
import type { SearchIndex } from '../store/search-index';
import type { ShapeStore } from '../store/shapes';
import type { TagStore } from '../store/tags';
import type { Term } from '../store/terms';
import type { VectorStore } from '../store/vectors';
import type { Postings, Vocabulary } from '../store/vocabulary';
import { matchesWildcards, withinEdits } from '../text/likeness';
import { lowerFully, unescape } from '../text/words';
import {
  AllMatcher,
  AndMatcher,
  EXHAUSTED,
  FieldWordMatcher,
  ListMatcher,
  NearestMatcher,
  NotMatcher,
  OptionalMatcher,
  OrMatcher,
  WordMatcher,
  type Matcher,
} from './matchers';
import { areNear } from './nearness';
import { ALL_FIELDS, distanceColumnOf, type Content, type Node, type Parsed, type VectorSearch } from './nodes';
import { occurrences } from './occurrences';
import { circleMatcher, rangeMatcher, sorted } from './ranges';
import { searchVectors } from './vector-search';

export interface PlanOptions {
  readonly config: Config;
  readonly dialect: number;
  readonly slop: number;
  readonly isInOrder: boolean;
  /** The TEXT fields that are looked in. */
  readonly fields: bigint;
}

const NO_DISTANCES: ReadonlyMap<number, number> = new Map();

const nothing = (size = 0): Matcher => new ListMatcher('EMPTY', [], 1, size);

const textOf = (content: Content): Bytes => ('text' in content ? content.text : '');

const rank = (child: Matcher): number => (child instanceof AndMatcher ? 0 : child.size);

/** A query, bound to an index's present contents. */
export class Plan {
  readonly root: Matcher;
  /** For each column that a vector search fills, the distances by id. */
  readonly distances = new Map<Bytes, ReadonlyMap<number, number>>();
  /** For a KNN search, the distances by id. */
  nearest?: ReadonlyMap<number, number> = undefined;
  /** Whether a prefix or its like stood for more words than are allowed. */
  isCutShort = false;

  constructor(
    private readonly index: SearchIndex,
    query: Parsed,
    private readonly options: PlanOptions,
  ) {
    this.root = (query && this.matcherOf(query)) ?? nothing();
  }

  private storeOf<Store>(name: Bytes, type: FieldType): Store | undefined {
    const attribute = this.index.attribute(name);
    return attribute?.field.type === type ? (attribute.store as Store) : undefined;
  }

  /** Undefined if it is plain that nothing matches. */
  private matcherOf(node: Node): Matcher | undefined {
    const { index } = this;
    const { content, weight, children } = node;
    const lastId = index.docs.length - 1;
    switch (content.kind) {
      case 'word': {
        const term = index.text.terms.get(content.text);
        return term && this.termMatcher(term, node.fields, weight);
      }
      case 'affix':
      case 'pattern':
      case 'fuzzy': {
        const words = this.termsFor(content, node.fields).flatMap(
          (term) => this.termMatcher(term, node.fields, 1) ?? [],
        );
        return words.length === 0 ? undefined : expansionMatcher(content, words, weight);
      }
      case 'and':
      case 'phrase':
        return this.intersection(node);
      case 'or': {
        const found = this.matchersOf(children);
        return found.length < 2 ? found[0] : new OrMatcher(found, weight);
      }
      case 'not':
        return new NotMatcher(this.matcherOf(children[0]) ?? nothing(), lastId, weight);
      case 'optional':
        return new OptionalMatcher(this.matcherOf(children[0]) ?? nothing(), lastId, weight);
      case 'all':
        return new AllMatcher(lastId);
      case 'tag': {
        const store = this.storeOf<TagStore>(content.field, 'TAG');
        if (!store || children.length === 1) return store && this.tagMatcher(store, children[0], weight);
        const found = children.flatMap((child) => this.tagMatcher(store, child, weight) ?? []);
        return found.length > 0 ? new OrMatcher(found, weight, 'TAG') : undefined;
      }
      case 'range': {
        const store = this.storeOf<NumberStore>(content.field, 'NUMERIC');
        return store && rangeMatcher(store, content.range);
      }
      case 'circle': {
        const meters = content.circle.radius * METERS_PER_UNIT.get(content.circle.unit)!;
        const store = this.storeOf<PlaceStore>(content.field, 'GEO');
        return store && circleMatcher(store, content.circle, meters);
      }
      case 'shape': {
        const ids = this.storeOf<ShapeStore>(content.field, 'GEOSHAPE')!.idsRelated(content.relation, content.text);
        return new ListMatcher(
          'ID-LIST',
          ids.filter((id) => index.docs[id]),
        );
      }
      case 'missing': {
        const { ids } = index.attribute(content.field)!.missing;
        return ids.length === 0 ? undefined : new ListMatcher('MISSING', ids);
      }
      case 'keys':
        return new ListMatcher('ID-LIST', sorted(content.keys.flatMap((key) => index.byKey.get(key)?.id ?? [])));
      case 'vector':
        return this.vectorMatcher(content, children[0]);
    }
  }

  private matchersOf(nodes: readonly Node[]): Matcher[] {
    const found: Matcher[] = [];
    for (let i = 0; i < nodes.length; i++) {
      const matcher = this.matcherOf(nodes[i]);
      if (matcher) found.push(matcher);
    }
    return found;
  }

  private fieldTest(fields: bigint): ((fieldSet: number) => boolean) | undefined {
    const mask = fields & this.options.fields;
    if (mask === ALL_FIELDS || (fields !== 0n && this.index.definition.flags.has('NOFIELDS'))) return undefined;
    const { masks } = this.index.text.fieldSets;
    const known: boolean[] = [];
    return (fieldSet) => (known[fieldSet] ??= (masks[fieldSet] & mask) !== 0n);
  }

  private termMatcher(term: Term, fields: bigint, weight: number): Matcher | undefined {
    const accepts = this.fieldTest(fields);
    if (!accepts) return new WordMatcher(term, weight, term);
    return accepts(term.fieldSet) ? new FieldWordMatcher(term, weight, accepts) : undefined;
  }

  private termsFor(content: Content & { text: Bytes }, fields: bigint): Term[] {
    const { terms } = this.index.text;
    if (content.kind !== 'fuzzy') {
      const usesTrie = (content.kind !== 'affix' || content.isSuffix) && this.usesSuffixTrie(fields, content.kind);
      return this.expansions(
        terms,
        content,
        lowerFully(unescape(content.text)),
        usesTrie,
        (term) => !usesTrie || term.isInSuffixTrie,
      );
    }
    const isClose = withinEdits(toText(lowerFully(content.text)), content.edits);
    const found = this.limited(terms, '', ({ text }) => text !== '' && isClose(toText(text)));
    const empty = this.options.dialect > 1 && content.text.length <= content.edits && terms.get('');
    return empty ? [...found, empty] : found;
  }

  /** An index that has a suffix trie looks nowhere else for the end of a word. */
  private usesSuffixTrie(fields: bigint, kind: Content['kind']): boolean {
    const withTries = this.index.attributes.filter(
      ({ field }) => field.type === 'TEXT' && field.flags.has('WITHSUFFIXTRIE'),
    );
    const mask = withTries.reduce((all, { bit }) => all | bit, 0n);
    if (mask === 0n) return false;
    if (fields === ALL_FIELDS || (fields & ~mask) === 0n) return true;
    return kind === 'affix' && fail('Contains query on fields without WITHSUFFIXTRIE support');
  }

  /** The entries that an affix or a pattern stands for. */
  private expansions<T extends Postings>(
    vocabulary: Vocabulary<T>,
    content: Content,
    text: Bytes,
    usesTrie: boolean,
    isEligible: (entry: T) => boolean,
  ): T[] {
    if (content.kind !== 'affix') {
      const pattern = toText(text);
      const [start] = text.split(/[*?]/, 1);
      return this.limited(
        vocabulary,
        start,
        (entry) => matchesWildcards(pattern, toText(entry.text)) && isEligible(entry),
      );
    }
    if (text.length < this.options.config['search-min-prefix']) return [];
    if (!content.isSuffix) return this.limited(vocabulary, text, () => true);
    return this.capped(occurrences(vocabulary, text, !content.isPrefix, usesTrie).filter(isEligible));
  }

  private limited<T extends Postings>(vocabulary: Vocabulary<T>, prefix: Bytes, passes: (entry: T) => boolean): T[] {
    return this.capped(vocabulary.find(prefix, passes, this.options.config['search-max-prefix-expansions'] + 1));
  }

  private capped<T>(found: T[]): T[] {
    const limit = this.options.config['search-max-prefix-expansions'];
    if (found.length > limit) this.isCutShort = true;
    return found.slice(0, limit);
  }

  private intersection(node: Node): Matcher | undefined {
    const children = this.matchersOf(node.children);
    if (children.length < node.children.length) return node.children.length > 1 ? nothing(EXHAUSTED) : undefined;
    if (children.length < 2) return children[0];
    // If INFIELDS names no TEXT field, not even tags and ranges meet.
    if (this.options.fields === 0n) return nothing();
    const isPhrase = node.content.kind === 'phrase';
    const isInOrder = isPhrase || (node.isInOrder ?? this.options.isInOrder);
    const given = isPhrase ? 0 : node.slop >= 0 ? node.slop : this.options.slop;
    const slop = given < 0 ? Infinity : given;
    // The rarest leads. The order shows in scores too.
    if (!isInOrder) children.sort((a, b) => rank(a) - rank(b));
    const isTested = (isInOrder || given >= 0) && !this.index.definition.flags.has('NOOFFSETS');
    return new AndMatcher(children, node.weight, isTested ? (all) => areNear(all, slop, isInOrder) : undefined);
  }

  private tagMatcher(store: TagStore, { content, children }: Node, weight: number): Matcher | undefined {
    const written = content.kind === 'and' ? children.map((child) => textOf(child.content)).join(' ') : textOf(content);
    const text = store.normalize(unescape(written));
    if (content.kind === 'word' || content.kind === 'and') {
      const postings = store.tags.get(text);
      return postings && new WordMatcher(postings, weight);
    }
    const found = this.expansions(store.tags, content, text, store.hasSuffixTrie, () => true);
    const tags = found.map((postings) => new WordMatcher(postings, 1));
    return tags.length < 2 ? tags[0] : expansionMatcher(content, tags, weight);
  }

  private vectorMatcher(search: VectorSearch, filterNode: Parsed): Matcher | undefined {
    const store = this.storeOf<VectorStore>(search.field, 'VECTOR')!;
    const column = distanceColumnOf(search);
    // Its column comes before those of its filter.
    if (column !== undefined) this.distances.set(column, NO_DISTANCES);
    const filter = filterNode && this.matcherOf(filterNode);
    // Redis does not look at the vector or the options unless there is something to search.
    const isVain = store.ids.length === 0 || (filterNode && !filter);
    const distances = isVain ? NO_DISTANCES : searchVectors(this.index, store, search, filter);
    if (column !== undefined) this.distances.set(column, distances);
    if (search.count !== undefined) this.nearest = distances;
    const found = new ListMatcher('VECTOR', sorted([...distances.keys()]));
    filter?.rewind();
    return filter ? new NearestMatcher(found, filter) : found;
  }
}

function expansionMatcher(content: Content, words: Matcher[], weight: number): Matcher {
  const kind = content.kind === 'affix' ? 'PREFIX' : content.kind === 'fuzzy' ? 'FUZZY' : 'WILDCARD';
  return new OrMatcher(words, weight, `${kind} - ${textOf(content)}`, true);
}
