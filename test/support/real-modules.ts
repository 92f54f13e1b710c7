import type { Aggregate, Scalar } from '../../compat-suite/harness/value';
import { WireConnection } from '../../compat-suite/harness/wire';
import { hasRealServer, startRealRedis } from './real-redis';

/** Redis's modules: the name of each in MODULE LIST, and its commands. */
const MODULES = {
  bf: { listedAs: 'bf', commands: /^(bf|cf|cms|topk|tdigest)\./i },
  json: { listedAs: 'ReJSON', commands: /^json\./i },
  search: { listedAs: 'search', commands: /^ft\./i },
  timeseries: { listedAs: 'timeseries', commands: /^ts\./i },
  vectorset: { listedAs: 'vectorset', commands: /^v[a-z]+$/i },
};

export type ModuleName = keyof typeof MODULES;

const NAMES = Object.keys(MODULES) as ModuleName[];

export function asModuleName(name: string): ModuleName {
  if (!Object.hasOwn(MODULES, name)) throw new Error(`The modules are ${NAMES.join(', ')}, and not ${name}`);
  return name as ModuleName;
}

export const modulesUsedBy = (commands: string[]): ModuleName[] =>
  NAMES.filter((name) => commands.some((command) => MODULES[name].commands.test(command)));

async function listModules(): Promise<string[]> {
  const redis = await startRealRedis();
  const connection = await WireConnection.open(redis.port);
  const { items } = (await connection.call(['MODULE', 'LIST'])) as Aggregate;
  await redis.stop();
  return items.map((module) => ((module as Aggregate).items[1] as Scalar).text);
}

/** Gives a function that tells whether there is a real Redis, and whether it has all of these modules. */
export async function probeModules(): Promise<(needs: ModuleName[]) => boolean> {
  const listed = hasRealServer ? await listModules() : [];
  return (needs) => hasRealServer && needs.every((name) => listed.includes(MODULES[name].listedAs));
}
