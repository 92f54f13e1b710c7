import { asRecord, BadShape, scalarToBytes, scalarToPlain } from '../../../data/plain/text';
import type { ValueType } from '../../../kernel/value-types';
import { readList, type ModuleInput, type ModuleOutput } from '../../../rdb/modules';
import { readText, writeList, writeText } from '../rdb';
import { Suggestions } from './suggestions';

function read(input: ModuleInput): Suggestions {
  const suggestions = new Suggestions();
  readList(input, () =>
    suggestions.set({ text: readText(input), score: input.double(), payload: readText(input) || undefined }),
  );
  return suggestions;
}

function write(output: ModuleOutput, { entries }: Suggestions): void {
  writeList(output, entries, (_, { text, score, payload = '' }) => {
    writeText(output, text);
    output.double(score);
    writeText(output, payload);
  });
}

function fromPlain(source: unknown): Suggestions {
  const entries = asRecord(source, '$suggestions').$suggestions;
  const isEntry = (entry: unknown): boolean =>
    Array.isArray(entry) && entry.length <= 3 && typeof entry[1] === 'number';
  if (!Array.isArray(entries) || !entries.every(isEntry)) {
    throw new BadShape('$suggestions takes a list of [text, score] or [text, score, payload]');
  }
  const suggestions = new Suggestions();
  for (const [text, score, payload] of entries) {
    suggestions.set({
      text: scalarToBytes(text),
      score,
      payload: payload === undefined ? undefined : scalarToBytes(payload),
    });
  }
  return suggestions;
}

export const suggestionsType: ValueType<Suggestions> = {
  name: 'trietype0',
  refusesCopy: true,
  rdb: { name: 'trietype0', version: 1, read, write },
  plain: {
    tags: ['$suggestions'],
    from: fromPlain,
    to: ({ entries }) => ({
      $suggestions: entries.map(({ text, score, payload }) => [
        scalarToPlain(text),
        score,
        ...(payload ? [scalarToPlain(payload)] : []),
      ]),
    }),
  },
};
