// Ways to put a later version's fields among those of its neighbour.
import { Traffic, type Counts } from '../../features/traffic';
import type { Client } from '../../kernel/client';
import type { InfoFields } from '../../kernel/module';
import { map, ReplyError, type Reply } from '../../protocol/reply';
import { around, type CommandChange } from '../derive';

/** By the field that they follow, the names of counters for what only a real process does. They stay 0. */
export const withZeros =
  (added: Record<string, string>) =>
  (fields: InfoFields): InfoFields =>
    Object.fromEntries(
      Object.entries(fields).flatMap((entry) => [
        entry,
        ...(added[entry[0]]?.split(/\s+/).map((name) => [name, 0]) ?? []),
      ]),
    );

export const itemsOf = (reply: Reply): Reply[] => (reply as { items: Reply[] }).items;

/** A map with more fields after one of its own. */
export function withFieldsAfter(reply: Reply, name: string, added: Record<string, Reply>): Reply {
  const items = itemsOf(reply);
  const at = items.findIndex((item, i) => i % 2 === 0 && item === name);
  return map(items.toSpliced(at + 2, 0, ...Object.entries(added).flat()));
}

/** Changes the text of a verbatim reply. */
export const inText = (change: (text: string, client: Client) => string): CommandChange =>
  around((client, args, inherited) => {
    const reply = inherited(client, args);
    if (reply instanceof ReplyError) return reply;
    const verbatim = reply as Extract<Reply, { kind: 'verbatim' }>;
    return { ...verbatim, text: change(verbatim.text, client) };
  });

/** Adds fields to the end of each line of CLIENT LIST or CLIENT INFO. */
export const withTraffic = (describe: (counts: Counts) => string): CommandChange =>
  inText((text, asker) =>
    text.replace(/^id=(\d+) .*/gm, (line, id) => {
      const client = asker.server.clients.get(Number(id)) ?? asker;
      return `${line} ${describe(asker.server.get(Traffic).of(client))}`;
    }),
  );

/** For SCAN, where a look at a key's type is no longer a hit or a miss. */
export const withoutHitsOrMisses: CommandChange = around((client, args, inherited) => {
  const { stats } = client.server;
  const { keyspaceHits, keyspaceMisses } = stats;
  const reply = inherited(client, args);
  Object.assign(stats, { keyspaceHits, keyspaceMisses });
  return reply;
});
