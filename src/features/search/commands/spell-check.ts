import type { Client } from '../../../kernel/client';
import { toText } from '../../../protocol/bytes';
import { double, map, status, type Bytes, type Reply } from '../../../protocol/reply';
import { Arguments, fail, MISSING } from '../arguments';
import { Catalog } from '../catalog';
import { parseQuery } from '../query/parse';
import { labelled } from '../results/reply';
import { parseDialect } from '../results/request';
import type { SearchIndex } from '../store/search-index';
import { Branch } from '../suggestions/trie';
import { withinEdits } from '../text/likeness';
import { lowerCase } from '../text/words';

const MAX_DISTANCE = 4;

interface Options {
  dialect: number;
  distance: number;
  /** Whether a score is a count of documents, not a share. */
  givesCounts: boolean;
  readonly INCLUDE: ReadonlySet<Bytes>[];
  readonly EXCLUDE: ReadonlySet<Bytes>[];
}

function parseOptions(args: Arguments, { dictionaries }: Catalog, dialect: number): Options {
  const options: Options = { dialect, distance: 1, givesCounts: false, INCLUDE: [], EXCLUDE: [] };
  const badDistance = (why?: string): string =>
    why === MISSING
      ? 'DISTANCE arg is given but no DISTANCE comes after'
      : `bad distance given, distance must be a natural number between 1 to ${MAX_DISTANCE}`;
  while (args.left > 0) {
    const word = args.next().toUpperCase();
    if (word === 'DIALECT') options.dialect = parseDialect(args);
    if (word === 'FULLSCOREINFO') options.givesCounts = true;
    if (word === 'DISTANCE' && (options.distance = args.integer(badDistance, 1)) > MAX_DISTANCE) fail(badDistance());
    if (word !== 'TERMS') continue;
    if (args.left < 2) fail('TERM arg is given but no TERM params comes after');
    const [use, name] = [args.next().toUpperCase(), args.next()];
    if (use !== 'INCLUDE' && use !== 'EXCLUDE') fail('bad format, exlude/include operation was not given');
    options[use].push(dictionaries.get(name) ?? fail(`Dict does not exist: ${name}`));
  }
  return options;
}

interface Correction {
  readonly text: Bytes;
  readonly score: number;
}

/** The words that are close, each with how many documents have it, the most common first. */
function corrections({ text }: SearchIndex, word: Bytes, fields: bigint, options: Options): [Bytes, number][] {
  const isClose = withinEdits(toText(word), options.distance);
  const found = new Map<Bytes, Correction>();
  for (const term of text.terms.find('', (other) => isClose(toText(other.text)))) {
    const isInFields = term.ids.some((_, place) => text.fieldSets.masks[term.fieldSetAt(place)] & fields);
    if (isInFields) found.set(term.text, { text: term.text, score: term.ids.length });
  }
  for (const dictionary of options.INCLUDE) {
    for (const other of [...dictionary].sort()) {
      const lowered = lowerCase(other);
      if (!found.has(lowered) && isClose(toText(lowered))) found.set(lowered, { text: other, score: 0 });
    }
  }
  // Ties come in the order of a trie of suggestions.
  const trie = new Branch<Correction>('', 0);
  for (const correction of found.values()) trie.put(toText(correction.text), correction.score, correction);
  const walked: Correction[] = [];
  trie.walk(
    true,
    () => true,
    (correction) => walked.push(correction),
  );
  return walked.sort((a, b) => b.score - a.score).map(({ text, score }) => [text, score]);
}

export function spellCheck(client: Client, args: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  const index = Catalog.indexFor(client, args[1]);
  const options = parseOptions(new Arguments(args, 3), catalog, client.server.config['search-default-dialect']);
  const total = options.givesCounts ? 1 : index.byKey.size || 1;
  const excluded = new Set(options.EXCLUDE.flatMap((dictionary) => [...dictionary].map(lowerCase)));
  const results: [word: Bytes, corrections: [Bytes, number][]][] = [];
  parseQuery(args[2], options.dialect, { index, stopWords: new Set() })?.forEach(({ content, fields }) => {
    if (content.kind !== 'word' || index.text.terms.get(content.text)) return;
    if (excluded.has(content.text)) return;
    results.push([content.text, corrections(index, content.text, fields, options)]);
  });

  const documents = options.givesCounts ? index.byKey.size : undefined;
  if (client.protocol === 3) {
    const entries = results.flatMap(([word, found]) => [
      word,
      found.map(([text, count]) => map([text, double(count / total)])),
    ]);
    return labelled({ total_docs: documents, results: map(entries) });
  }
  const entries = results.map(([word, found]) => [
    status('TERM'),
    word,
    found.map(([text, count]) => [double(count / total), text]),
  ]);
  return documents === undefined ? entries : [documents, ...entries];
}
