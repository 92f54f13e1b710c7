import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { TYPE } from '../../rdb/format';
import { streamCommands } from './commands';
import { MarksByDatabase } from './marks';
import { streamFromPlain, streamToPlain } from './plain';
import { readStream } from './read-rdb';
import type { Stream } from './stream';
import { writeStream } from './write-rdb';

const SETTINGS = {
  'stream-node-max-bytes': { kind: memory(), initial: 4096 },
  'stream-node-max-entries': { kind: whole(), initial: 100 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

const type: ValueType<Stream> = {
  name: 'stream',
  rdb: {
    layouts: {
      [TYPE.stream1]: (input) => readStream(input, 1),
      [TYPE.stream2]: (input) => readStream(input, 2),
      [TYPE.stream3]: (input) => readStream(input, 3),
    },
    write(output, stream, begin) {
      begin(TYPE.stream3);
      writeStream(output, stream);
    },
  },
  plain: { tags: ['$stream'], from: (source, { now }) => streamFromPlain(source, now), to: streamToPlain },
};

export const streams: Module = {
  name: 'stream',
  commands: streamCommands,
  types: [type],
  settings: SETTINGS,
  attach: () => new MarksByDatabase(),
};
