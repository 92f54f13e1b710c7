import { isLocalPeer } from '../../data/hosts';
import { error } from '../../kernel/commands/errors';
import { ADMIN } from '../../kernel/commands/traits';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { choice } from '../../kernel/config/kinds';
import type { Call } from '../../kernel/dispatch';
import type { Module } from '../../kernel/module';
import type { Reply } from '../../protocol/reply';
import { runSubcommand } from './subcommands';

const SETTINGS = {
  // Redis's own default is `no`; a test has nothing to fear from DEBUG.
  'enable-debug-command': { kind: choice('no yes local'), initial: 'local', access: 'immutable' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

function protect(call: Call): Reply {
  const setting = call.client.server.config['enable-debug-command'];
  if (setting === 'yes' || (setting === 'local' && isLocalPeer(call.client.address))) return call.proceed();
  return call.refuse(
    error(
      'DEBUG command not allowed. If the enable-debug-command option is set to "local", you can run it from a local connection, otherwise you need to set this option in the configuration file, and then restart the server.',
    ),
  );
}

export const debug: Module = {
  name: 'debug',
  group: 'server',
  commands: [
    {
      name: 'debug',
      arity: -2,
      flags: ADMIN,
      limitation: 'the subcommands that `DEBUG HELP` lists',
      run: runSubcommand,
    },
  ],
  settings: SETTINGS,
  attach: (server) => server.around('protect', protect, 'debug').set(true),
};
