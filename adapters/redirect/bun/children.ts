// Bun gives a child process or a worker none of its preloads. Its `child_process` is built on `Bun.spawn`.
import { HELPER_THREAD } from '../../../src/core';
import { withLink, withoutLink } from '../environment';
import { registerFile } from '../entry';
import { bequeath, LINK_VARIABLE, threads } from '../family';
import type { Around, Intercept } from '../intercept';
import { bun, type Environment } from './api';

type Inherit = (env: Environment | undefined) => Environment;

/** The options come first, or after the list of the command's words. */
const withEnvironment =
  (inherit: Inherit): Around =>
  ([first, second], proceed) => {
    const options = (Array.isArray(first) ? second : first) as { env?: Environment } | undefined;
    const changed = { ...options, env: inherit(options?.env) };
    return proceed(Array.isArray(first) ? [first, changed] : [changed]);
  };

function registerInShell(intercept: Intercept, inherit: Inherit): void {
  const { $ } = bun();
  let defaults: Environment | undefined;
  intercept($.ShellPromise.prototype, 'env', ([env], proceed) => proceed([inherit(env as Environment)]), 'env of one');
  intercept($, 'env', (args, proceed) => {
    defaults = args[0] as Environment | undefined;
    return proceed(args);
  });
  intercept(bun(), '$', (args, proceed) => (proceed(args) as typeof $).env(defaults ?? process.env));
}

export function registerInBunChildren(intercept: Intercept, isOver: () => boolean): void {
  const inherit: Inherit = (env) => withLink(env ?? process.env, bequeath(isOver).text);
  intercept(bun(), 'spawn', withEnvironment(inherit), 'Bun.spawn');
  intercept(
    bun(),
    'spawnSync',
    withEnvironment((env) => withoutLink(env ?? process.env)),
  );
  registerInShell(intercept, inherit);

  const aroundWorker: Around = ([file, given], proceed) => {
    const options = given as { name?: string; preload?: string | string[] } | undefined;
    if (options?.name === HELPER_THREAD) return proceed([file, options]);
    threads.setEnvironmentData(LINK_VARIABLE, bequeath(isOver).text);
    return proceed([file, { ...options, preload: [registerFile(), options?.preload ?? []].flat() }]);
  };
  intercept(threads, 'Worker', aroundWorker);
  if ('Worker' in globalThis) intercept(globalThis, 'Worker', aroundWorker, 'web Worker');
}
