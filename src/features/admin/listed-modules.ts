import type { Client } from '../../kernel/client';
import type { HeavyModule, Profile } from '../../kernel/module';
import { map, type Reply } from '../../protocol/reply';

type Listed = Required<Pick<HeavyModule, 'name' | 'listedAs'>>;

/** Those that Redis has as modules too. */
export const listedModules = ({ modules }: Profile): Listed[] =>
  modules.filter((module): module is HeavyModule & Listed => 'listedAs' in module);

export const listModules = ({ server }: Client): Reply =>
  listedModules(server.profile).map(({ listedAs: [name, version] }) =>
    map(['name', name, 'ver', version, 'path', '', 'args', []]),
  );
