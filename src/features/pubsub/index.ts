import { error } from '../../kernel/commands/errors';
import type { Call } from '../../kernel/dispatch';
import type { Module } from '../../kernel/module';
import type { Reply } from '../../protocol/reply';
import { pubsubCommands } from './commands';
import { isSubscribed, PubSub } from './pubsub';

const ALLOWED_WHILE_SUBSCRIBED = /^([ps]?(un)?subscribe|ping|quit|reset)$/;

function checkMode(call: Call): Reply {
  const { client, command } = call;
  if (client.protocol === 3 || !isSubscribed(client) || ALLOWED_WHILE_SUBSCRIBED.test(command.name))
    return call.proceed();
  return call.refuse(
    error(
      `Can't execute '${command.name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context`,
    ),
  );
}

export const pubsub: Module = {
  name: 'pubsub',
  commands: pubsubCommands,
  attach: (server) => new PubSub(server, server.around('mode', checkMode)),
};
