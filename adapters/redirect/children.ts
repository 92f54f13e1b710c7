import Module from 'node:module';
import { HELPER_THREAD } from '../../src/core';
import { builtin } from '../loader/host';
import { registerFile } from './entry';
import { withLink, withoutLink, withRegister } from './environment';
import { bequeath, LINK_VARIABLE, threads } from './family';
import type { Around, Intercept } from './intercept';

const childProcess = builtin('node:child_process') as typeof import('node:child_process');

interface WorkerOptions {
  env?: NodeJS.ProcessEnv | symbol;
  execArgv?: string[];
  name?: string;
}

/** What Node makes of the arguments of spawn, exec, fork and their like. */
type SpawnOptions = { envPairs?: string[] };

/** Leaves the thread the flags that it inherits. */
const viaEnvironment = (options: WorkerOptions | undefined): WorkerOptions => ({
  ...options,
  env: withRegister((options?.env ?? process.env) as NodeJS.ProcessEnv),
});

function viaFlags(options: WorkerOptions | undefined): WorkerOptions {
  return { ...options, execArgv: ['--require', registerFile(), ...(options?.execArgv ?? [])] };
}

function startWorker(options: WorkerOptions | undefined, start: (options: WorkerOptions) => unknown): unknown {
  // A worker that shares our environment has no variables of its own.
  if (options?.execArgv || typeof options?.env === 'symbol') return start(viaFlags(options));
  try {
    return start(viaEnvironment(options));
  } catch (error) {
    // Once a worker is given an environment, Node refuses the process-wide flags in its NODE_OPTIONS.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_INVALID_EXEC_ARGV') throw error;
    return start(viaFlags(options));
  }
}

function forProcess(options: SpawnOptions, heritage: string): SpawnOptions {
  const given = options.envPairs?.map((pair) => pair.split(/(?<!^)=(.*)/s, 2));
  const env = withLink(given ? Object.fromEntries(given) : process.env, heritage);
  return { ...options, envPairs: Object.entries(env).map(([name, value]) => `${name}=${value}`) };
}

/** All of Node's `*Sync` functions end in this. Deno and Node's permission model do not give it out. */
function syncBinding(): object | undefined {
  const host = builtin('node:process') as NodeJS.Process & { binding(name: string): { spawn?: unknown } };
  const { noDeprecation } = host;
  Reflect.set(host, 'noDeprecation', true);
  try {
    const binding = host.binding('spawn_sync');
    return binding.spawn ? binding : undefined;
  } catch {
    return undefined;
  } finally {
    Reflect.set(host, 'noDeprecation', noDeprecation);
  }
}

function refuseSyncChildren(intercept: Intercept): void {
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    intercept(childProcess, name, ([command, second, third], proceed) => {
      const hasList = name !== 'execSync' && (Array.isArray(second) || !second);
      const options = (hasList ? third : second) as { env?: NodeJS.ProcessEnv } | undefined;
      const env = withoutLink(options?.env ?? process.env);
      return proceed([command, ...(hasList ? [second ?? []] : []), { ...options, env }]);
    });
  }
}

function shareWithSyncChildren(intercept: Intercept, isOver: () => boolean): void {
  const binding = syncBinding();
  if (!binding) return refuseSyncChildren(intercept);
  const around: Around = ([given], proceed) => {
    const { text, host } = bequeath(isOver);
    const options = forProcess(given as SpawnOptions, text);
    return host ? host.spawnSync(options) : proceed([options]);
  };
  intercept(binding, 'spawn', around, 'spawn_sync');
}

/** Worker threads and Node programs, however they are started, get register and this process's servers. */
export function registerInChildren(intercept: Intercept, isOver: () => boolean): void {
  intercept(threads, 'Worker', ([file, given], proceed) => {
    const options = given as WorkerOptions | undefined;
    if (options?.name === HELPER_THREAD) return proceed([file, options]);
    threads.setEnvironmentData(LINK_VARIABLE, bequeath(isOver).text);
    return startWorker(options, (changed) => proceed([file, changed]));
  });
  intercept(childProcess.ChildProcess.prototype, 'spawn', ([options], proceed) =>
    proceed([forProcess(options as SpawnOptions, bequeath(isOver).text)]),
  );
  shareWithSyncChildren(intercept, isOver);
  Module.syncBuiltinESMExports();
}
