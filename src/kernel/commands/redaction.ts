// Hides the arguments that Redis hides in MONITOR and SLOWLOG. The history hides more: see secrets.ts.
import type { Bytes } from '../../protocol/reply';
import type { Command } from './command';

export const HIDDEN = '(redacted)';
export const SECRET_SETTING = /^(requirepass|(master|primary)(auth|user)|tls-(client-)?key-file-pass)$/i;

/** Whether the word at an index is a client's name, which may be spelled like an option. */
function isClientName(args: Bytes[], index: number): boolean {
  let first = index;
  while (/^setname$/i.test(args[first - 1])) first--;
  return (index - first) % 2 === 1;
}

/** How many of the arguments after the one at an index are secret. */
function secretsAfter({ name }: Command, args: Bytes[], index: number): number {
  const word = args[index];
  // Redis 6.2 has no subcommands in its table.
  switch (name === 'acl' || name === 'config' ? `${name}|${args[1]?.toLowerCase()}` : name) {
    case 'auth':
      return Infinity;
    case 'acl|setuser':
    case 'acl|getuser':
    case 'acl|deluser':
      return index === 1 ? Infinity : 0;
    case 'hello':
      return /^auth$/i.test(word) && !isClientName(args, index) ? 2 : 0;
    case 'migrate':
      if (index > 5 && /^auth2$/i.test(word)) return 2;
      return index > 5 && /^auth$/i.test(word) ? 1 : 0;
    case 'config|set':
      return index % 2 === 0 && SECRET_SETTING.test(word) ? 1 : 0;
    case 'sentinel':
      return /^(auth|sentinel)-pass$/i.test(word) ? 1 : 0;
    default:
      return 0;
  }
}

export function redact(command: Command, args: Bytes[]): Bytes[] {
  let secrets = 0;
  return args.map((arg, index) => {
    if (secrets-- > 0) return HIDDEN;
    secrets = secretsAfter(command, args, index);
    return arg;
  });
}
