import type { Client } from '../../kernel/client';
import type { HeavyModule, Profile } from '../../kernel/module';
import { map, type Reply } from '../../protocol/reply';

type Listed = Required<Pick<HeavyModule, 'name' | 'listedAs'>>;

/** Those that Redis has as modules too. */
export const listedModules = ({ modules }: Profile): Listed[] =>
  modules.filter((module): module is HeavyModule & Listed => 'listedAs' in module);

/** The name and version of each module of Redis's, which may be several of ours. */
export const listings = (profile: Profile): [name: string, version: number][] => [
  ...new Map(listedModules(profile).map(({ listedAs }) => listedAs)),
];

export const listModules = ({ server }: Client): Reply =>
  listings(server.profile).map(([name, version]) => map(['name', name, 'ver', version, 'path', '', 'args', []]));
