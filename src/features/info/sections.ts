import { verbatim, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { InfoFields } from '../replication/topology';
import type { ServerState } from '../../kernel/server-state';
import { keyword } from '../../kernel/commands/arguments';
import { clients, errorStats, keyspace, stats } from './activity';
import { keySizes } from './key-sizes';
import { memory } from './memory';
import { cpu, modules, persistence, replication, serverFields, threads } from './process';

const commandStats = (): typeof import('./command-stats') => require('./command-stats');

/** In the order that they are shown. */
const SECTIONS: Record<string, (server: ServerState, isAsked: boolean) => InfoFields | undefined> = {
  Server: serverFields,
  Clients: clients,
  Memory: memory,
  Persistence: persistence,
  Threads: threads,
  Stats: stats,
  Replication: replication,
  CPU: cpu,
  Modules: () => ({}),
  Commandstats: (server) => commandStats().commandStats(server),
  Errorstats: errorStats,
  Latencystats: (server) => commandStats().latencyStats(server),
  Cluster: () => ({ cluster_enabled: 0 }),
  Keyspace: keyspace,
  Keysizes: keySizes,
  Sentinel: () => undefined,
};

const IN_SENTINEL = ['server', 'clients', 'stats', 'cpu', 'sentinel'];
const ONLY_ON_REQUEST = ['commandstats', 'latencystats'];

export function info({ server }: Client, args: Bytes[]): Reply {
  const asked = new Set(args.length > 1 ? args.slice(1).map(keyword) : ['default']);
  const asksAll = asked.has('all') || asked.has('everything');
  const sections: Bytes[] = [];
  for (const title in SECTIONS) {
    const name = title.toLowerCase();
    const isAsked = asksAll || asked.has(name);
    if (!isAsked && (!asked.has('default') || ONLY_ON_REQUEST.includes(name))) continue;
    if (server.topology?.mode === 'sentinel' && !IN_SENTINEL.includes(name)) continue;
    const own = SECTIONS[title](server, isAsked);
    const added = server.topology?.info(name);
    const fields = added ? { ...own, ...added } : own;
    if (!fields) continue;
    let text = `# ${title}\r\n${name === 'modules' ? modules() : ''}`;
    for (const field in fields) text += `${field}:${fields[field]}\r\n`;
    sections.push(text);
  }
  return verbatim(sections.join('\r\n'));
}
