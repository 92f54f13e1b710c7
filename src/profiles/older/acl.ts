import type { Selector } from '../../features/acl/selector';
import type { Command } from '../../kernel/commands/command';
import { record } from '../../kernel/commands/record';
import { wordsOf } from '../../kernel/config/kinds';
import type { Server } from '../../kernel/server';
import { set, type Bytes, type Reply } from '../../protocol/reply';

/** Before Redis 7.2, a user's rules were worked out from what it may run: those that make no difference are gone. */
export function rulesInEffect(selector: Selector, server: Server): Selector['commandRules'] {
  if (selector.commandRules.size === 0) return selector.commandRules;
  const trial = selector.clone();
  const calls = server.commands.every().map((command): [Command, Bytes[]] => [command, []]);
  for (const subject of selector.commandRules.keys()) {
    const [name, argument] = subject.split('|');
    const command = server.commands.named(name);
    if (command && argument !== undefined && !command.subcommands) calls.push([command, [name, argument]]);
  }
  const outcome = (): string => calls.map(([command, args]) => Number(trial.allowsCommand(command, args))).join('');
  const wanted = outcome();
  for (const subject of selector.commandRules.keys()) {
    const before = trial.commandRules;
    trial.commandRules = new Map([...before].filter(([other]) => other !== subject));
    if (outcome() !== wanted) trial.commandRules = before;
  }
  return trial.commandRules;
}

/** ACL GETUSER in Redis 6.2, where keys and channels are lists, and "all" is also a flag. */
export function describeUserBriefly(reply: Reply): Reply {
  if (reply === null) return null;
  const [, { items: given }, , passwords, , commands, , keys, , channels] = (reply as { items: unknown[] }).items as [
    Bytes,
    { items: Bytes[] },
    ...Bytes[],
  ];
  const wholes = { allkeys: keys === '~*', allchannels: channels === '&*', allcommands: commands === '+@all' };
  const flags = given.toSpliced(1, 0, ...Object.entries(wholes).flatMap(([flag, isSet]) => (isSet ? flag : [])));
  const patterns = (rules: Bytes): Bytes[] => wordsOf(rules).map((rule) => rule.slice(1));
  return record({ flags: set(flags), passwords, commands, keys: patterns(keys), channels: patterns(channels) });
}
