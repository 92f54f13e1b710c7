import type { SettingDefinitions } from '../../kernel/config/definitions';
import {
  choice,
  matching,
  parseMemory,
  SettingError,
  text,
  wordsOf,
  yesOrNo,
  type Kind,
} from '../../kernel/config/kinds';

const BUFFER_CLASSES = ['normal', 'slave', 'pubsub'];

const bufferLimits: Kind = (value, present) => {
  const words = wordsOf(value);
  const limits = wordsOf(present);
  if (words.length % 4 !== 0) throw new SettingError('Wrong number of arguments in buffer limit configuration.');
  for (let i = 0; i < words.length; i += 4) {
    const place = BUFFER_CLASSES.indexOf(words[i].toLowerCase().replace(/^replica$/, 'slave'));
    if (place < 0) throw new SettingError('Invalid client class specified in buffer limit configuration.');
    const [hard, soft] = [parseMemory(words[i + 1]), parseMemory(words[i + 2])];
    if (hard === undefined || soft === undefined || !/^\d*$/.test(words[i + 3])) {
      throw new SettingError('Error in hard, soft or soft_seconds setting in buffer limit configuration.');
    }
    limits.splice(4 * place + 1, 3, `${hard}`, `${soft}`, `${Number(words[i + 3])}`);
  }
  return limits.join(' ');
};

export const shutdownOptions =
  (...added: string[]): Kind =>
  (value, present) => {
    const known = ['save', 'nosave', 'now', 'force', ...added];
    const words = value.split(' ').map((word) => choice(`default ${known.join(' ')}`)(word, present));
    if (words.includes('save') && words.includes('nosave')) {
      throw new SettingError("shutdown options SAVE and NOSAVE can't be used simultaneously");
    }
    return known.filter((word) => words.includes(word)).join(' ') || 'default';
  };

const octal = matching(/^[0-7]{1,3}$|^0[0-7]{3}$/, "argument couldn't be parsed as an octal number");

/** Read by the stand-alone server or by TCP connections, and not by commands. */
export const PROCESS_SETTINGS = {
  'client-output-buffer-limit': {
    kind: bufferLimits,
    initial: 'normal 0 0 0 slave 268435456 67108864 60 pubsub 33554432 8388608 60',
  },
  daemonize: { kind: yesOrNo, initial: false, access: 'immutable' },
  logfile: { kind: text, access: 'immutable' },
  pidfile: { kind: text, access: 'immutable' },
  'shutdown-on-sigint': { kind: shutdownOptions(), initial: 'default' },
  'shutdown-on-sigterm': { kind: shutdownOptions(), initial: 'default' },
  unixsocket: { kind: text, access: 'immutable' },
  unixsocketperm: { kind: octal, initial: '0', access: 'immutable' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof PROCESS_SETTINGS> {}
}
