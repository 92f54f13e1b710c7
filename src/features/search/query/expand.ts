import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import { isSearchableText, type FieldFlag } from '../schema/definition';
import type { SearchIndex } from '../store/search-index';
import { SOUND_MARK, STEM_MARK, SYNONYM_MARK } from '../store/terms';
import { stemOf, type Language } from '../text/languages';
import { soundOf } from '../text/sounds';
import { ALL_FIELDS, Node } from './nodes';

/** The ways in which a word may be widened, for each name that EXPANDER takes. Any other name widens nothing. */
const EXPANDERS = new Map([
  ['DEFAULT', ['synonyms', 'sounds', 'stems']],
  ['SYNONYM', ['synonyms']],
  ['PHONETIC', ['sounds']],
  ['SBSTEM', ['stems']],
]);

/** Puts in place of each plain word a choice between it and its synonyms, its sound and its stem. */
export function expand(root: Node, index: SearchIndex, language: Language, expander = 'DEFAULT'): Node {
  const ways = EXPANDERS.get(expander) ?? [];
  const texts = index.attributes.filter(({ field }) => isSearchableText(field));
  const having = (flag: FieldFlag): bigint =>
    texts.reduce((mask, { field, bit }) => (field.flags.has(flag) ? mask | bit : mask), 0n);
  const [unstemmed, phonetic] = [having('NOSTEM'), having('PHONETIC')];

  function widen(word: Node, text: Bytes): Node {
    const { fields } = word;
    const stemmed = fields === ALL_FIELDS ? fields : fields & ~unstemmed;
    if (stemmed === 0n) return word;
    const choices = [word];
    const add = (expansion: Bytes, mask = fields): void => {
      choices.push(new Node({ kind: 'word', text: expansion, isExpansion: true }).restrict(mask));
    };
    if (ways.includes('synonyms'))
      for (const group of index.definition.synonyms.get(text) ?? []) add(SYNONYM_MARK + group);
    if (word.isPhonetic !== undefined && (fields & phonetic) === 0n) {
      if (word.isPhonetic) fail('field does not support phonetics');
    } else if (
      ways.includes('sounds') &&
      word.isPhonetic !== false &&
      (expander === 'PHONETIC' || (fields & phonetic) !== 0n)
    ) {
      const sound = soundOf(text);
      if (sound !== '') add(SOUND_MARK + sound);
    }
    if (ways.includes('stems') && stemmed !== 0n) {
      const stem = stemOf(text, language);
      add(STEM_MARK + stem, stemmed);
      if (stem !== text) add(stem, stemmed);
    }
    if (choices.length === 1) return word;
    const choice = new Node({ kind: 'or' }, choices);
    choice.fields = fields;
    return choice;
  }

  function visit(node: Node): Node {
    const { content } = node;
    if (content.kind === 'word') return content.isVerbatim || content.text === '' ? node : widen(node, content.text);
    if (content.kind !== 'phrase' && content.kind !== 'tag') node.children = node.children.map(visit);
    return node;
  }
  return visit(root);
}
