import { misuse } from '../data/usage';
import { switchesOffUnsupported } from '../features/config/unsupported';
import { Transactions } from '../features/transactions/transactions';
import type { Client } from '../kernel/client';
import type { Profile } from '../kernel/module';
import { Server } from '../kernel/server';
import { fromText, toText } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';

/** The settings that a server starts with, by their present names. */
export type Presets = ReadonlyMap<string, Bytes>;

function spell(value: unknown): Bytes {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') return fromText(`${value}`);
  throw new Error('it must be a string, a number or a boolean');
}

/** Tries each setting on a spare server, so that a wrong one changes nothing. */
export function toPresets(config: object, profile: Profile): Presets {
  if (Object.prototype.toString.call(config) !== '[object Object]')
    throw misuse('config must be an object such as { databases: 256 }');
  const spare = new Server(profile);
  const presets = new Map<string, Bytes>();
  for (const [given, plain] of Object.entries(config)) {
    if (plain === undefined) continue;
    try {
      const value = spell(plain);
      if (switchesOffUnsupported(given.toLowerCase(), [value])) continue;
      const name = spare.modules.settings.get(given.toLowerCase())?.name;
      if (name === undefined) throw new Error(`there is no such setting in ${profile.name}`);
      if (name === 'port') throw new Error("a server's port is that of its address");
      spare.settings.start(name, value);
      presets.set(name, value);
    } catch (error) {
      throw misuse(`config ${JSON.stringify(given)}: ${(error as Error).message}`);
    }
  }
  return presets;
}

/** Throws if a profile does not take settings that were checked for another. Later ones override earlier ones. */
export function checkPresets(all: (Presets | undefined)[], profile: Profile): void {
  const entries = all.flatMap((presets) => [...(presets ?? [])]);
  if (entries.length > 0) toPresets(Object.fromEntries(entries.map(([name, text]) => [name, toText(text)])), profile);
}

/** Refuses to take away a database that holds keys, or that a client uses. */
export function checkFit(server: Server, presets: Presets, own?: Client): void {
  const { databases, clients } = server;
  const { watchers } = server.get(Transactions).watches;
  const count = Number(presets.get('databases') ?? Infinity);
  const used =
    databases.slice(count).find((db) => db.size > 0 || watchers[db.id]?.size > 0) ??
    [...clients.values(), own].find((client) => client && client.db.id >= count)?.db;
  if (used) throw misuse(`config "databases": database ${used.id} is in use`);
}

export function applyPresets(server: Server, presets: Presets): void {
  server.turn(() => presets.forEach((value, name) => server.settings.start(name, value)));
}
