import { globMatches } from '../../data/glob';
import { map, OK, verbatim, type Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { Stats } from '../../state/stats';
import { keyword } from '../arguments';
import { container, type CommandDefinition } from '../define';
import { notSupported } from '../errors';
import { configure } from './config/configure';

const flags = ['admin', 'noscript', 'loading', 'stale'] as const;

function info({ server }: Client): Reply {
  const { stats } = server;
  const lines = [
    '# Server',
    'redis_version:8.0.2',
    `redis_mode:${server.topology?.mode ?? 'standalone'}`,
    'arch_bits:64',
    `connected_clients:${server.clients.size}`,
    `blocked_clients:${server.blocking.clients.size}`,
    `maxmemory_policy:${server.config['maxmemory-policy']}`,
    'mem_allocator:libc',
    'loading:0',
    `rdb_changes_since_last_save:${server.changes}`,
    `expired_subkeys:${stats.expiredFields}`,
    `expired_keys:${stats.expiredKeys}`,
    `keyspace_hits:${stats.keyspaceHits}`,
    `keyspace_misses:${stats.keyspaceMisses}`,
    'role:master',
  ];
  return verbatim(`${lines.join('\r\n')}\r\n`);
}

export const adminCommands: CommandDefinition[] = [
  { name: 'info', arity: -1, flags: ['loading', 'stale'], acl: ['dangerous'], run: info },
  {
    name: 'time',
    arity: 1,
    flags: ['loading', 'stale', 'fast'],
    run: ({ server }) => [`${Math.floor(server.now / 1000)}`, `${(server.now % 1000) * 1000}`],
  },
  {
    name: 'debug',
    arity: -2,
    flags,
    run({ server }, args) {
      const name = keyword(args[1]);
      if (name === 'set-active-expire') server.expiry.isActive = args[2] !== '0';
      else if (name === 'sleep') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(args[2]) * 1000);
      else throw notSupported(`DEBUG ${name}`, 'it concerns the inside of a real server');
      return OK;
    },
  },
  container(
    'config',
    [],
    [
      {
        name: 'get',
        arity: -3,
        flags,
        run: ({ server }, args) =>
          map(
            Object.entries({ ...server.config, ...Object.fromEntries(server.settings) })
              .flatMap(([name, value]) =>
                [...new Set([name, name.replace('listpack', 'ziplist')])].map((alias) => [alias, `${value}`]),
              )
              .filter(([name]) => args.slice(2).some((pattern) => globMatches(pattern.toLowerCase(), name)))
              .flat(),
          ),
      },
      {
        name: 'set',
        arity: -4,
        flags,
        run({ server }, args) {
          for (let i = 2; i + 1 < args.length; i += 2) {
            if (['dir', 'dbfilename'].includes(keyword(args[i]))) throw notSupported(args[i], 'it is protected');
            configure(server, args[i], args[i + 1]);
          }
          return OK;
        },
      },
      {
        name: 'resetstat',
        arity: 2,
        flags,
        run({ server }) {
          server.stats = new Stats();
          return OK;
        },
      },
    ],
  ),
];
