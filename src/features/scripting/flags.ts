import type { CommandFlag } from '../../kernel/commands/command';
import { error } from '../../kernel/commands/errors';
import { splitWords } from '../../protocol/inline';
import type { Bytes } from '../../protocol/reply';

/** Upstash's own flag, which Redis refuses. A script that has it may use only the keys that it was given. */
export const KEY_LOCKING = 'allow-key-locking';

export const SCRIPT_FLAGS = [
  'no-writes',
  'allow-oom',
  'allow-stale',
  'no-cluster',
  'allow-cross-slot-keys',
  KEY_LOCKING,
] as const;

export type ScriptFlag = (typeof SCRIPT_FLAGS)[number];

/** Undefined for a script with no shebang, which keeps the looser rules of older versions of Redis. */
export type ScriptFlags = readonly ScriptFlag[] | undefined;

export const isScriptFlag = (word: Bytes, takesKeyLocking: boolean): word is ScriptFlag =>
  SCRIPT_FLAGS.includes(word as ScriptFlag) && (takesKeyLocking || word !== KEY_LOCKING);

/** The source after its shebang. The line break stays, so that line numbers hold. */
export const withoutShebang = (source: Bytes): Bytes =>
  source.startsWith('#!') ? source.slice(source.indexOf('\n')) : source;

export function flagsOfScript(body: Bytes, takesKeyLocking: boolean): ScriptFlags {
  if (!body.startsWith('#!')) return undefined;
  const end = body.indexOf('\n');
  if (end < 0) throw error('Invalid script shebang');
  const [engine, ...options] = splitWords(body.slice(0, end)) ?? [];
  if (engine === undefined) throw error('Invalid engine in script shebang');
  if (engine !== '#!lua') throw error(`Unexpected engine in script shebang: ${engine}`);
  return options.flatMap((option) => {
    if (!option.startsWith('flags=')) throw error(`Unknown lua shebang option: ${option}`);
    const list = option.slice('flags='.length);
    return (list === '' ? [] : list.split(',')).map((flag) => {
      if (!isScriptFlag(flag, takesKeyLocking)) throw error(`Unexpected flag in script shebang: ${flag}`);
      return flag;
    });
  });
}

/** How a script's flags make the command that runs it count. */
export function commandFlags(flags: ScriptFlags): CommandFlag[] | undefined {
  if (!flags) return undefined;
  if (flags.includes('no-writes')) return [];
  return flags.includes('allow-oom') ? ['write'] : ['write', 'denyoom'];
}
