// As much of Bun's own API as register touches.
import { builtin } from '../../loader/host';

export type Environment = NodeJS.ProcessEnv;

interface PluginBuilder {
  onLoad(options: { filter: RegExp }, load: (file: { path: string }) => { loader: 'object'; exports: object }): void;
}

export interface Shell {
  env(variables: Environment | undefined): unknown;
}

interface BunApi {
  plugin(plugin: { name: string; setup(builder: PluginBuilder): void }): void;
  RedisClient: new (url?: unknown, options?: unknown) => object;
  redis: object;
  $: Shell & { ShellPromise: { prototype: Shell } };
}

export const inBun = process.versions.bun !== undefined;

/** The `Bun` global, the module `bun` and all its named imports are this one object. */
export const bun = (): BunApi => builtin('bun') as BunApi;

/** Before it, hooks on `require` are missing or the link to a child hangs. */
const OLDEST = '1.3.0';

export function assertBunIsRecent(): void {
  const { bun: version = OLDEST } = process.versions;
  if (version.localeCompare(OLDEST, 'en', { numeric: true }) >= 0) return;
  throw new Error(
    `redis-double/register cannot redirect clients under Bun ${version}, so they would reach a real Redis. ` +
      `Upgrade to Bun ${OLDEST} or later.`,
  );
}
