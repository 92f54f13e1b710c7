import type { SettingDefinitions } from '../../kernel/config/definitions';
import { choice, text, whole } from '../../kernel/config/kinds';
import type { Call } from '../../kernel/dispatch';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { ReplyError, type Reply } from '../../protocol/reply';
import { aclCommand } from './commands';
import { refuseAccess } from './refusal';
import { permissionsOf, Users } from './users';

const SETTINGS = {
  'acl-pubsub-default': { kind: choice('allchannels resetchannels'), initial: 'resetchannels' },
  'acllog-max-len': { kind: whole(), initial: 128 },
  requirepass: {
    kind: text,
    apply: (server: Server): void => server.get(Users).requirePassword(server.config.requirepass),
  },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

function requireLogIn(call: Call): Reply {
  if (!call.client.mustAuthenticate || call.command.has('no_auth')) return call.proceed();
  return call.refuse(new ReplyError('NOAUTH Authentication required.'));
}

function authorize(call: Call): Reply {
  const denial = permissionsOf(call.client)?.deny(call.command, call.args, call.client);
  return call.proceedUnless(denial && refuseAccess(call.client, denial));
}

export const acl: Module = {
  name: 'acl',
  group: 'server',
  commands: [aclCommand],
  settings: SETTINGS,
  attach: (server) =>
    new Users(server, server.around('authenticate', requireLogIn), server.around('authorize', authorize)),
};
