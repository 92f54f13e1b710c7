import { asRecord, scalarToBytes } from '../../data/plain/text';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { toText } from '../../protocol/bytes';
import type { ModuleOutput } from '../../rdb/modules';
import { jsonCommands } from './commands';
import { JsonDocument } from './document';

const type: ValueType<JsonDocument> = {
  name: 'ReJSON-RL',
  rdb: {
    name: 'ReJSON-RL',
    version: 3,
    read: (input) => JsonDocument.fromText(input.string()),
    write: (output: ModuleOutput, document: JsonDocument) => output.string(document.toText()),
  },
  plain: {
    tags: ['$json', '$jsonText'],
    from(source, _, tag = '$json') {
      const content = asRecord(source, tag)[tag];
      return tag === '$json' ? JsonDocument.fromPlain(content) : JsonDocument.fromText(scalarToBytes(content));
    },
    // As text where JavaScript would lose something of it: a `1.0`, or the order of its keys.
    to(document) {
      const plain = document.toPlain();
      const text = document.toText();
      return JsonDocument.fromPlain(plain).toText() === text ? { $json: plain } : { $jsonText: toText(text) };
    },
  },
};

export default {
  name: 'json',
  group: 'module',
  categories: ['json'],
  commands: jsonCommands,
  types: [type],
} satisfies Module;
