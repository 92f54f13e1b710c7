// The kernel's own steps of dispatch.
import { NO_REPLY, ReplyError, type Bytes, type Reply } from '../protocol/reply';
import { Behaviour } from './behaviour';
import { BLOCKED } from './blocking';
import { cString } from './commands/arguments';
import { Command } from './commands/command';
import { wrongArity } from './commands/errors';
import type { Call } from './dispatch';
import type { Server } from './server';

const ECHO_LENGTH = 128;

/** These end the connection, so that a web page cannot send commands in the body of a request. */
const HTTP_WORD = /^(post|host:)$/i;

/** Stands for a name that the server lacks. Only the `receive` stage meets it. */
export const UNKNOWN_COMMAND = new Command({ name: 'NULL', arity: 0, flags: [] }, '');

/** What stands on each side of a word, and after an argument, in the error for an unknown command. */
export const ECHO_MARKS = new Behaviour({ quote: "'", separator: ' ' });

export function unknownCommand(server: Server, args: Bytes[]): ReplyError {
  const { quote, separator } = ECHO_MARKS.in(server);
  const echo = (text: Bytes, length = ECHO_LENGTH): Bytes => quote + cString(text.slice(0, length)) + quote;
  const container = server.commands.named(args[0]);
  if (container?.subcommands) {
    return new ReplyError(`ERR unknown subcommand ${echo(args[1])}. Try ${container.name.toUpperCase()} HELP.`);
  }
  let shown = '';
  for (let i = 1; i < args.length && shown.length < ECHO_LENGTH; i++)
    shown += echo(args[i], ECHO_LENGTH - shown.length) + separator;
  return new ReplyError(`ERR unknown command ${echo(args[0])}, with args beginning with: ${shown}`);
}

export function checkNameAndArity(call: Call): Reply {
  const { client, command, args } = call;
  if (command !== UNKNOWN_COMMAND) {
    return command.accepts(args.length) ? call.proceed() : call.refuse(wrongArity(command.name));
  }
  if (!client.link || !HTTP_WORD.test(args[0])) return call.refuse(unknownCommand(client.server, args));
  client.close();
  return NO_REPLY;
}

/** From here on the command counts as the one that the server is running. */
export function enter(call: Call): Reply {
  const { server } = call.client;
  server.current = call.client;
  const reply = call.proceed();
  server.current = undefined;
  return reply;
}

function replyOf({ client, command, args }: Call): Reply {
  try {
    return command.run(client, args);
  } catch (error) {
    if (error instanceof ReplyError) return error;
    return new ReplyError(`ERR redis-double could not run '${command.name}': ${String(error)}`);
  }
}

export function runHandler(call: Call): Reply {
  const { client, command } = call;
  const { server } = client;
  if (server.expiry.isOwed) server.expiry.sweepIfSeen(call);
  const { executing } = server;
  const errorsBefore = server.stats.errorReplies;
  client.command = command;
  client.args = call.args;
  server.executing = client;
  const reply = replyOf(call);
  server.executing = executing;
  if (reply !== BLOCKED) server.stats.countCall(command, reply, errorsBefore);
  return reply;
}
