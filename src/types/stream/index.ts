import type { SettingDefinitions } from '../../kernel/config/definitions';
import { memory, whole } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import { TYPE } from '../../rdb/format';
import { streamCommands } from './commands';
import { MarksByDatabase } from './marks';
import { streamFromPlain, streamToPlain } from './plain';
import { readStream, type StreamVersion } from './read-rdb';
import type { Stream } from './stream';
import { writeStream } from './write-rdb';

const SETTINGS = {
  'stream-node-max-bytes': { kind: memory(), initial: 4096 },
  'stream-node-max-entries': { kind: whole(), initial: 100 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

/** For each layout after the first, the version of the format that brought it. */
const FIRST_RDB_VERSIONS = [10, 11, 13, 14];

const type: ValueType<Stream> = {
  name: 'stream',
  rdb: {
    layouts: {
      [TYPE.stream1]: (input, config) => readStream(input, 1, config),
      [TYPE.stream2]: (input, config) => readStream(input, 2, config),
      [TYPE.stream3]: (input, config) => readStream(input, 3, config),
      [TYPE.stream4]: (input, config) => readStream(input, 4, config),
      [TYPE.stream5]: (input, config) => readStream(input, 5, config),
    },
    write(output, stream, begin, rdbVersion) {
      const version = (1 + FIRST_RDB_VERSIONS.filter((first) => first <= rdbVersion).length) as StreamVersion;
      begin(TYPE[`stream${version}`]);
      writeStream(output, stream, version);
    },
  },
  plain: { tags: ['$stream'], from: streamFromPlain, to: streamToPlain },
  tooNew: ({ groups }, rdbVersion) =>
    rdbVersion < FIRST_RDB_VERSIONS[3] && groups.values().some(({ nobody }) => nobody.pending.size > 0)
      ? 'a stream with entries released by XNACK, which needs Redis 8.8'
      : undefined,
};

export default {
  name: 'stream',
  commands: streamCommands,
  types: [type],
  settings: SETTINGS,
  attach: () => new MarksByDatabase(),
} satisfies Module;
