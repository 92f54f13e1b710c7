import type { Client } from '../../../kernel/client';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { parseDouble } from '../../../data/float';
import { toText } from '../../../protocol/bytes';
import { double, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail } from '../arguments';
import { fitsSuggestion, Suggestions } from '../suggestions/suggestions';
import { declare, GROWS, READS, WRITES } from './declare';

const DEFAULT_COUNT = 5;
const MAX_TYPED_BYTES = 512;
const MAX_TYPED_LETTERS = 100;
/** TRIM drops what scores less than this share of the best. */
const TRIM_SHARE = 0.1;

function add({ db }: Client, words: Bytes[]): Reply {
  const [, name, text] = words;
  let [adds, payload]: [boolean, Bytes?] = [false];
  for (const args = new Arguments(words, 4); args.left > 0;) {
    if (args.take('INCR')) adds = true;
    else if (args.take('PAYLOAD')) payload = args.next((why) => `Invalid payload: ${why}`);
    else fail(`Unknown argument \`${args.next()}\``);
  }
  const existing = db.find(name, Suggestions);
  const score = parseDouble(words[3]) ?? fail('ERR invalid score');
  if (!fitsSuggestion(text) || score === 0) return existing?.size ?? 0;
  const suggestions = existing ?? db.put(name, new Suggestions());
  suggestions.set({ text, payload, score: score + (adds ? (suggestions.get(text)?.score ?? 0) : 0) });
  db.changed(name);
  return suggestions.size;
}

function get({ db }: Client, words: Bytes[]): Reply {
  if (words[2].length >= MAX_TYPED_BYTES) fail('Invalid query length');
  const flags = new Set<string>();
  let count = DEFAULT_COUNT;
  for (const args = new Arguments(words, 3); args.left > 0;) {
    const flag = ['FUZZY', 'WITHSCORES', 'WITHPAYLOADS', 'TRIM'].find((word) => args.take(word));
    if (flag) flags.add(flag);
    else if (args.take('MAX')) count = args.integer((why) => `MAX: ${why}`, 1);
    else fail(`Unrecognized argument: ${args.next()}`);
  }
  const suggestions = db.read(words[1], Suggestions);
  if (suggestions && toText(words[2]).length > MAX_TYPED_LETTERS) fail('Invalid query');
  const found = suggestions?.complete(words[2], count, flags.has('FUZZY')) ?? [];
  const kept = flags.has('TRIM')
    ? found.filter(({ score }, i) => i === 0 || score >= TRIM_SHARE * found[0].score)
    : found;
  return kept.flatMap(({ text, score, payload }) => [
    text,
    ...(flags.has('WITHSCORES') ? [double(score)] : []),
    ...(flags.has('WITHPAYLOADS') ? [payload || null] : []),
  ]);
}

function remove({ db }: Client, [, name, text]: Bytes[]): Reply {
  if (!db.find(name, Suggestions)?.delete(text)) return 0;
  db.changed(name);
  return 1;
}

export const suggestionCommands: CommandDefinition[] = [
  declare('sugadd', { flags: GROWS, acl: ['write'], least: 4, most: 7 }, add),
  declare('sugget', { flags: READS, acl: ['read'], least: 3, most: 10 }, get),
  declare('sugdel', { flags: WRITES, acl: ['write'], least: 3, most: 3 }, remove),
  declare(
    'suglen',
    { flags: READS, acl: ['read'], least: 2, most: 2 },
    ({ db }, [, name]) => db.read(name, Suggestions)?.size ?? 0,
  ),
].map((definition) => ({ ...definition, keys: [key(1, ['RW', 'access', 'update'])] }));
