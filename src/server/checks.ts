import { cString } from '../commands/arguments';
import { wrongArity } from '../commands/errors';
import { refuseUnsupported } from '../commands/unsupported';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Client } from '../state/client';
import type { Command } from '../state/command';

const ECHO_LENGTH = 128;

const ALLOWED_WHILE_SUBSCRIBED = new Set([
  'subscribe',
  'unsubscribe',
  'psubscribe',
  'punsubscribe',
  'ssubscribe',
  'sunsubscribe',
  'ping',
  'quit',
  'reset',
]);

export function unknownCommand(client: Client, args: Bytes[]): ReplyError {
  const echo = (text: Bytes, length = ECHO_LENGTH): Bytes => cString(text.slice(0, length));
  const container = client.server.commands.named(args[0]);
  if (container?.subcommands) {
    return new ReplyError(`ERR unknown subcommand '${echo(args[1])}'. Try ${container.name.toUpperCase()} HELP.`);
  }
  let shown = '';
  for (let i = 1; i < args.length && shown.length < ECHO_LENGTH; i++)
    shown += `'${echo(args[i], ECHO_LENGTH - shown.length)}' `;
  return (
    refuseUnsupported(args) ??
    new ReplyError(`ERR unknown command '${echo(args[0])}', with args beginning with: ${shown}`)
  );
}

/** Why a command is neither run nor queued, if so. The order of these checks decides which error wins. */
export function refuse(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  if (!command.accepts(args.length)) return wrongArity(command.name);
  if (client.transaction && command.has('no_multi'))
    return new ReplyError('ERR Command not allowed inside a transaction');
  const redirection = client.server.topology?.refuse(client, command, args);
  if (redirection) return redirection;
  if (client.protocol === 2 && client.isSubscribed && !ALLOWED_WHILE_SUBSCRIBED.has(command.name)) {
    return new ReplyError(
      `ERR Can't execute '${command.name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context`,
    );
  }
  return undefined;
}
