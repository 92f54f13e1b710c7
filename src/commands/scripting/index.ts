import { OK } from '../../protocol/reply';
import { container, type CommandDefinition } from '../define';

const flush = (held: 'bodies' | 'libraries'): CommandDefinition => ({
  name: 'flush',
  arity: -2,
  flags: ['noscript'],
  acl: ['scripting'],
  run: ({ server }) => {
    server.scripts[held].clear();
    return OK;
  },
});

export const scriptingCommands: CommandDefinition[] = [
  container('script', ['scripting'], [flush('bodies')]),
  container('function', ['scripting'], [flush('libraries')]),
];
