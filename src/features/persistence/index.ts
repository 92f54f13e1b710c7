import { resolve } from 'node:path';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { matching, SettingError, text, wordsOf, yesOrNo, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import { fromText, toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import { saveCommands } from './commands';
import { dumpCommands } from './dump';
import { migrateCommand } from './migrate';
import { Saves } from './saves';
import { shutdownCommand } from './shutdown';

const savePoints: Kind = (value) => {
  const words = wordsOf(value);
  const isValid = (word: Bytes, index: number): boolean =>
    /^\+?\d*$/.test(word) && (index % 2 === 1 || Number(word) > 0);
  if (words.length % 2 === 1 || !words.every(isValid)) throw new SettingError('Invalid save parameters');
  return words.map(Number).join(' ');
};

const SETTINGS = {
  'aof-load-truncated': { kind: yesOrNo, initial: true },
  appenddirname: {
    kind: matching(/^[^/\\]+$/, "appenddirname can't be a path, just a dirname"),
    initial: 'appendonlydir',
    access: 'immutable',
  },
  appendfilename: {
    kind: matching(/^[^/\\]+$/, "appendfilename can't be a path, just a filename"),
    initial: 'appendonly.aof',
    access: 'immutable',
  },
  appendonly: { kind: yesOrNo, initial: false },
  dbfilename: {
    kind: matching(/^[^/\\]*$/, "dbfilename can't be a path, just a filename"),
    initial: 'dump.rdb',
    access: 'protected',
  },
  dir: { kind: text, initial: '.', access: 'protected', show: (dir: Bytes): Bytes => fromText(resolve(toText(dir))) },
  save: { kind: savePoints, initial: '3600 1 300 100 60 10000' },
  'stop-writes-on-bgsave-error': { kind: yesOrNo, initial: true },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const persistence: Module = {
  name: 'persistence',
  group: 'server',
  commands: [...dumpCommands, migrateCommand, ...saveCommands, shutdownCommand],
  settings: SETTINGS,
  attach: (server) => new Saves(server),
};
