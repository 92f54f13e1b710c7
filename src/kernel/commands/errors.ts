import { ReplyError, type Bytes } from '../../protocol/reply';

export const error = (message: string): ReplyError => new ReplyError(`ERR ${message}`);

export const syntaxError = (): ReplyError => error('syntax error');
export const noSuchKey = (): ReplyError => error('no such key');
export const wrongArity = (name: string): ReplyError => error(`wrong number of arguments for '${name}' command`);
export const invalidExpireTime = (name: string): ReplyError => error(`invalid expire time in '${name}' command`);

/** For what Redis can do and we cannot. */
export const notSupported = (what: string, why: string): ReplyError =>
  error(`redis-double does not support ${what}: ${why}`);

/** For a subcommand that finds its own arguments wrong. */
export const badSubcommand = ([command, subcommand]: Bytes[]): ReplyError =>
  error(`unknown subcommand or wrong number of arguments for '${subcommand}'. Try ${command.toUpperCase()} HELP.`);
