// Valkey 9.1 runs Lua as a module, and has more sections in INFO.
import { memberOf } from '../../features/cluster/member';
import { describeCluster } from '../../features/cluster/reports';
import { isInCluster } from '../../features/replication/topology';
import type { InfoFields, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { map } from '../../protocol/reply';

export const LUA_MODULE = map(['name', 'lua', 'ver', 1, 'path', 'lua', 'args', []]);

function clusterFields(server: Server): InfoFields {
  const text = isInCluster(server) ? (describeCluster(memberOf({ server })) as { text: string }).text : '';
  return Object.fromEntries([...text.matchAll(/(\w+):(\w+)/g)].map(([, name, value]) => [name, value]));
}

const SECTIONS: Record<string, ((server: Server) => InfoFields) | undefined> = {
  tls: () =>
    Object.fromEntries(
      ['server', 'client', 'ca'].flatMap((holder) => [
        [`tls_${holder}_cert_serial`, 'none'],
        [`tls_${holder}_cert_expires_in_seconds`, 0],
      ]),
    ),
  modules: () => ({
    module:
      'name=lua,ver=1,api=1,filters=0,usedby=[],using=[],options=[handle-repl-async-load|handle-atomic-slot-migration]',
  }),
  cluster_info: clusterFields,
  scriptingengines: () => ({
    engines_count: 1,
    engines_total_used_memory: 0,
    engines_total_memory_overhead: 0,
    engine_0: 'name=LUA,module=lua,abi_version=4,used_memory=0,memory_overhead=0',
  }),
};

export const moreSections: Module = {
  name: 'info-valkey-9.1',
  attach: (server) => ({ info: (section: string) => SECTIONS[section]?.(server) }),
};
