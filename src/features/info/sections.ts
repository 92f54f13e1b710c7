import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { verbatim, type Bytes, type Reply } from '../../protocol/reply';
import { topologyOf } from '../replication/topology';
import { clients, errorStats, keyspace, stats } from './activity';
import { INFO_SECTION } from './behaviours';
import { commandStats, latencyStats } from './command-stats';
import { keySizes } from './key-sizes';
import { memory } from './memory';
import { cpu, moduleLines, persistence, replication, serverFields, threads } from './process';

/** In the order that they are shown. A field that a module keeps is 0 here, and gets its value from the module. */
const SECTIONS: Record<string, (server: Server, isAsked: boolean) => InfoFields | undefined> = {
  Server: serverFields,
  TLS: () => undefined,
  Clients: clients,
  Memory: memory,
  Persistence: persistence,
  Threads: threads,
  Stats: stats,
  Replication: replication,
  CPU: cpu,
  Hotkeys: () => undefined,
  Modules: () => ({}),
  Commandstats: commandStats,
  Errorstats: errorStats,
  Latencystats: latencyStats,
  Cluster: () => ({ cluster_enabled: 0 }),
  'Cluster Info': () => undefined,
  'Scripting Engines': () => undefined,
  Keyspace: keyspace,
  Keysizes: keySizes,
  Sentinel: () => undefined,
};

const IN_SENTINEL = ['server', 'clients', 'stats', 'cpu', 'sentinel'];
const ONLY_ON_REQUEST = ['commandstats', 'latencystats', 'tls', 'cluster_info', 'scriptingengines'];
const NAMES: Record<string, string | undefined> = {
  'Cluster Info': 'cluster_info',
  'Scripting Engines': 'scriptingengines',
};

export function report({ server }: Client, args: Bytes[]): Reply {
  const asked = new Set(args.length > 1 ? args.slice(1).map(keyword) : ['default']);
  const asksAll = asked.has('all') || asked.has('everything');
  const sections: Bytes[] = [];
  for (const title in SECTIONS) {
    const name = NAMES[title] ?? title.toLowerCase();
    const isAsked = asksAll || asked.has(name);
    if (!isAsked && (!asked.has('default') || ONLY_ON_REQUEST.includes(name))) continue;
    if (topologyOf(server)?.mode === 'sentinel' && !IN_SENTINEL.includes(name)) continue;
    let fields = SECTIONS[title](server, isAsked);
    for (const attachment of server.attachments.all()) {
      const added = attachment.info?.(name);
      if (added) fields = Object.assign(fields ?? {}, added);
    }
    fields &&= INFO_SECTION.in(server)(fields, name, server);
    if (!fields) continue;
    let text = `# ${title}\r\n${name === 'modules' ? moduleLines(server) : ''}`;
    for (const field in fields) text += `${field}:${fields[field]}\r\n`;
    sections.push(text);
  }
  return verbatim(sections.join('\r\n'));
}
