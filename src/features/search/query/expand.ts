import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import type { SearchIndex } from '../store/search-index';
import { SOUND_MARK, STEM_MARK, SYNONYM_MARK } from '../store/terms';
import type { Language } from '../text/languages';
import { soundOf } from '../text/sounds';
import { ALL_FIELDS, Node } from './nodes';

/** The ways in which a word may be widened, for each name that EXPANDER takes. Any other name widens nothing. */
const EXPANDERS = new Map<string, { synonyms?: true; sounds?: true; stems?: true }>([
  ['DEFAULT', { synonyms: true, sounds: true, stems: true }],
  ['SYNONYM', { synonyms: true }],
  ['PHONETIC', { sounds: true }],
  ['SBSTEM', { stems: true }],
]);

function expansion(text: Bytes, fields: bigint): Node {
  const node = new Node({ kind: 'word', text, isExpansion: true });
  node.fields = fields;
  return node;
}

/** Puts in place of each plain word a choice between it and its synonyms, its sound and its stem. */
export function expand(root: Node, index: SearchIndex, language: Language, expander = 'DEFAULT'): Node {
  const ways = EXPANDERS.get(expander) ?? {};
  const { NOSTEM: unstemmed, PHONETIC: phonetic } = index.textsWith;

  function widen(word: Node, text: Bytes): Node {
    const { fields } = word;
    const stemmed = fields === ALL_FIELDS ? fields : fields & ~unstemmed;
    if (stemmed === 0n) return word;
    const choices = [word];
    const groups = ways.synonyms && index.definition.synonyms.get(text);
    if (groups) for (const group of groups) choices.push(expansion(SYNONYM_MARK + group, fields));
    if (word.isPhonetic !== undefined && (fields & phonetic) === 0n) {
      if (word.isPhonetic) fail('field does not support phonetics');
    } else if (ways.sounds && word.isPhonetic !== false && (expander === 'PHONETIC' || (fields & phonetic) !== 0n)) {
      const sound = soundOf(text);
      if (sound !== '') choices.push(expansion(SOUND_MARK + sound, fields));
    }
    if (ways.stems) {
      const stem = index.text.stemOf(text, language);
      choices.push(expansion(STEM_MARK + stem, stemmed));
      if (stem !== text) choices.push(expansion(stem, stemmed));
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
