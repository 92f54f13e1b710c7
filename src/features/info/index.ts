import type { Module } from '../../kernel/module';
import { report } from './sections';

export const info: Module = {
  name: 'info',
  group: 'server',
  commands: [
    {
      name: 'info',
      arity: -1,
      flags: ['loading', 'stale'],
      acl: ['dangerous'],
      tips: ['nondeterministic_output', 'request_policy:all_shards', 'response_policy:special'],
      run: report,
    },
  ],
};
