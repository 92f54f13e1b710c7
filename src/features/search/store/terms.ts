import type { Config } from '../../../kernel/config/definitions';
import type { Bytes } from '../../../protocol/reply';
import type { Definition, Field } from '../schema/definition';
import { stemOf, type Language } from '../text/languages';
import { soundOf } from '../text/sounds';
import { DEFAULT_STOP_WORDS, wordsIn } from '../text/words';
import type { Doc } from './doc';
import { Postings, Vocabulary, type Renumbering } from './vocabulary';

// What a word stands for is indexed beside it, behind one of these marks.
export const STEM_MARK = '+';
export const SOUND_MARK = '<';
export const SYNONYM_MARK = '~';

/** How much of its field's weight a stem gets. */
const STEM_SHARE = 0.2;
const DETAILS = 3;

const { fround, max, trunc } = Math;

/** A word of the TEXT fields, with how often, in which fields and where each document has it. */
export class Term extends Postings {
  positions: number[] = [];
  /** For each document: the weighted count, the number of its set of fields, and where its positions begin. */
  details: number[] = [];
  /** The last stem that was worked out, and in which language. It is empty if the word is its own. */
  stem: Bytes = '';
  stemLanguage?: Language = undefined;
  /** Whether a field with WITHSUFFIXTRIE has had it. */
  isInSuffixTrie = false;
  /** The number of the set of all the fields that have had it. */
  fieldSet = 0;

  findStem(language: Language): void {
    const stem = stemOf(this.text, language);
    this.stem = stem === this.text ? '' : STEM_MARK + stem;
    this.stemLanguage = language;
  }

  frequencyAt(place: number): number {
    return this.details[DETAILS * place];
  }

  fieldSetAt(place: number): number {
    return this.details[DETAILS * place + 1];
  }

  positionsAt(place: number): number[] {
    return this.positions.slice(this.details[DETAILS * place + 2], this.details[DETAILS * (place + 1) + 2]);
  }

  override renumber(newIds: Renumbering): void {
    const details: number[] = [];
    const positions: number[] = [];
    this.ids.forEach((id, place) => {
      if (newIds[id] === 0) return;
      details.push(this.frequencyAt(place), this.fieldSetAt(place), positions.length);
      for (const position of this.positionsAt(place)) positions.push(position);
    });
    this.details = details;
    this.positions = positions;
    super.renumber(newIds);
  }
}

/** Numbers each set of fields that is met, since there may be more fields than a number has bits. */
class FieldSets {
  /** A bit for each field, by its place in the schema. */
  readonly masks = [0n];
  private readonly joined: number[][] = [[]];
  private readonly byMask = new Map<bigint, number>([[0n, 0]]);

  with(set: number, place: number): number {
    return (this.joined[set][place] ??= this.numberOf(this.masks[set] | (1n << BigInt(place))));
  }

  private numberOf(mask: bigint): number {
    if (!this.byMask.has(mask)) {
      this.byMask.set(mask, this.masks.push(mask) - 1);
      this.joined.push([]);
    }
    return this.byMask.get(mask)!;
  }
}

/** The inverted index that all TEXT fields share. */
export class TextIndex {
  readonly terms = new Vocabulary(Term);
  readonly fieldSets = new FieldSets();
  readonly stopWords: ReadonlySet<Bytes>;

  constructor(private readonly definition: Definition) {
    this.stopWords = definition.stopWords ? new Set(definition.stopWords) : DEFAULT_STOP_WORDS;
  }

  /** Adds a field's texts. Positions run on from field to field: it takes the last one, and gives the new last. */
  add(doc: Doc, field: Field, place: number, texts: readonly Bytes[], position: number, config: Config): number {
    const { terms, stopWords } = this;
    const { synonyms } = this.definition;
    const { flags } = field;
    const { language } = doc;
    const weight = max(1, trunc(fround(field.weight)));
    const stemWeight = max(1, trunc(fround(fround(field.weight) * STEM_SHARE)));
    const stemsFrom = flags.has('NOSTEM') ? Infinity : config['search-min-stem-len'];
    const soundsFrom = flags.has('PHONETIC') ? config['search-min-phonetic-term-len'] : Infinity;
    const hasSuffixTrie = flags.has('WITHSUFFIXTRIE');
    const hasSynonyms = synonyms.size > 0;
    const fieldSet = this.fieldSets.with(0, place);

    for (let i = 0; i < texts.length; i++) {
      if (i > 0) position += max(0, config['search-multi-text-slop'] - 1);
      const words = texts[i] === '' && flags.has('INDEXEMPTY') ? [''] : wordsIn(texts[i]);
      let sound = '';
      for (let at = 0; at < words.length; at++) {
        const word = words[at];
        const term = terms.get(word) ?? (stopWords.has(word) ? undefined : terms.obtain(word));
        if (!term) continue;
        this.record(term, doc, place, fieldSet, ++position, weight);
        doc.length += weight;
        if (hasSuffixTrie) term.isInSuffixTrie = true;
        if (word.length >= stemsFrom) {
          if (term.stemLanguage !== language) term.findStem(language);
          if (term.stem !== '') this.record(terms.obtain(term.stem), doc, place, fieldSet, position, stemWeight);
        }
        if (hasSynonyms) {
          for (const group of synonyms.get(word) ?? [])
            this.record(terms.obtain(SYNONYM_MARK + group), doc, place, fieldSet, position, weight);
        }
        // A word that is too short repeats the sound before it, as in Redis.
        if (word.length >= soundsFrom) sound = soundOf(word);
        if (sound !== '') this.record(terms.obtain(SOUND_MARK + sound), doc, place, fieldSet, position, weight);
      }
    }
    return position;
  }

  /** A word that has been indexed knows its stem. */
  stemOf(word: Bytes, language: Language): Bytes {
    const term = this.terms.get(word);
    if (term?.stemLanguage !== language) return stemOf(word, language);
    return term.stem === '' ? word : term.stem.slice(STEM_MARK.length);
  }

  /** `fieldSet` is that of the field at `place` alone. */
  private record(term: Term, doc: Doc, place: number, fieldSet: number, position: number, weight: number): void {
    const { ids, details, positions } = term;
    const { id } = doc;
    let frequency = weight;
    if (ids.length === 0) {
      // Many words come only once, and a push would reserve room for sixteen more.
      term.ids = [id];
      term.details = [weight, fieldSet, 0];
      term.positions = [position];
    } else {
      if (ids[ids.length - 1] !== id) {
        ids.push(id);
        details.push(weight, fieldSet, positions.length);
      } else {
        const at = details.length - DETAILS;
        frequency = details[at] += weight;
        details[at + 1] = this.fieldSets.with(details[at + 1], place);
      }
      positions.push(position);
    }
    if (term.fieldSet !== fieldSet) term.fieldSet = this.fieldSets.with(term.fieldSet, place);
    if (frequency > doc.maxFrequency) doc.maxFrequency = frequency;
  }
}
