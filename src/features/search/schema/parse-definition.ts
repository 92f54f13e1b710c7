import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail, parseNumber } from '../arguments';
import { parseExpression } from '../expression/parser';
import { languageNamed } from '../text/languages';
import { lowerCase } from '../text/words';
import { emptyDefinition, INDEX_FLAGS, isSearchableText, type Definition } from './definition';
import { NARROW_TEXT_FIELDS, parseFields } from './parse-fields';

const TEXT_OPTIONS = [
  'ON',
  'FILTER',
  'SCORE',
  'SCORE_FIELD',
  'LANGUAGE',
  'LANGUAGE_FIELD',
  'PAYLOAD_FIELD',
  'INDEXALL',
];

/** What `TEMPORARY -1` comes to. */
const NOT_TEMPORARY = -1000;

/** Reads up to SCHEMA or an `unknown` word. Gives the options with one value, which are checked afterwards. */
function parseOptions(args: Arguments, definition: Definition): Partial<Record<string, Bytes>> {
  const texts: Partial<Record<string, Bytes>> = {};
  while (!args.take('SCHEMA')) {
    const name = args.next(() => 'No schema found');
    const word = name.toUpperCase();
    const complaint = badArguments(word);
    const flag = INDEX_FLAGS.find((known) => known === word);
    if (flag) definition.flags.add(flag);
    else if (TEXT_OPTIONS.includes(word)) texts[word] = args.next(complaint);
    else if (word === 'PREFIX') definition.prefixes = args.list(complaint);
    else if (word === 'STOPWORDS') definition.stopWords = [...new Set(args.list(complaint).map(lowerCase))].sort();
    else if (word === 'TEMPORARY') definition.idleLimit = 1000 * args.integer(complaint, -Infinity);
    else if (word !== 'NOSCOREIDX') return { ...texts, unknown: name };
  }
  return texts;
}

/** The arguments of FT.CREATE that follow the name. */
export function parseDefinition(name: Bytes, args: Arguments, hasJson: boolean): Definition {
  const definition = emptyDefinition(name);
  const {
    ON = 'HASH',
    SCORE = '1',
    LANGUAGE = 'english',
    INDEXALL = 'DISABLE',
    ...texts
  } = parseOptions(args, definition);

  const keyType = ON.toUpperCase();
  definition.keyType =
    keyType === 'HASH' || (keyType === 'JSON' && hasJson) ? keyType : fail(`Invalid rule type: ${ON}`);
  const score = parseNumber(SCORE) ?? -1;
  definition.score = score >= 0 && score <= 1 ? score : fail('Invalid score');
  definition.language = languageNamed(LANGUAGE) ?? fail('Invalid language');
  if (!/^(enable|disable)$/i.test(INDEXALL)) fail('Invalid argument for `INDEXALL`, use ENABLE/DISABLE');
  definition.indexesAll = INDEXALL.toUpperCase() === 'ENABLE';
  definition.scoreField = texts.SCORE_FIELD;
  definition.languageField = texts.LANGUAGE_FIELD;
  definition.payloadField = texts.PAYLOAD_FIELD;
  definition.filter = texts.FILTER;
  if (texts.FILTER !== undefined) parseExpression(texts.FILTER);
  if (texts.unknown !== undefined) fail(`Unknown argument \`${texts.unknown}\``);
  if (definition.idleLimit === NOT_TEMPORARY) definition.idleLimit = undefined;
  if (definition.prefixes.length === 0) definition.prefixes = [''];
  if (definition.flags.has('NOOFFSETS')) definition.flags.add('NOHL');

  if (args.left === 0) fail('Fields arguments are missing');
  definition.fields.push(...parseFields(args, definition));
  if (definition.fields.filter(isSearchableText).length > NARROW_TEXT_FIELDS) definition.flags.add('MAXTEXTFIELDS');
  return definition;
}
