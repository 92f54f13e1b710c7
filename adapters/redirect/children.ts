import Module from 'node:module';
import { HELPER_THREAD, PORTS_VARIABLE, spellPorts } from '../../src/core';
import { builtin, withRealDisk } from '../loader/host';
import { registerFile } from './entry';
import { bequeath, LINK_VARIABLE, threads } from './family';
import type { Intercept } from './intercept';

interface WorkerOptions {
  env?: NodeJS.ProcessEnv | symbol;
  execArgv?: string[];
  name?: string;
}

/** What Node makes of the arguments of spawn, exec, fork and their like. */
type SpawnOptions = { envPairs?: string[] };

/** An environment in which Node loads register. */
function withRegister(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const flag = `--require ${JSON.stringify(withRealDisk(registerFile))}`;
  const given = env.NODE_OPTIONS ?? '';
  const ports = spellPorts();
  return {
    ...env,
    NODE_OPTIONS: given.includes(flag) ? given : `${flag} ${given}`,
    ...(ports && { [PORTS_VARIABLE]: ports }),
  };
}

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
  const given = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/(?<!^)=(.*)/s, 2)));
  const env = withRegister(given);
  if (env[LINK_VARIABLE] !== 'off') env[LINK_VARIABLE] = heritage;
  return { ...options, envPairs: Object.entries(env).map(([name, value]) => `${name}=${value}`) };
}

/** All of Node's `*Sync` functions end in this one, whoever took hold of them and when. */
function syncBinding(): object {
  const host = builtin('node:process') as NodeJS.Process & { binding(name: string): object };
  const { noDeprecation } = host;
  Reflect.set(host, 'noDeprecation', true);
  const binding = host.binding('spawn_sync');
  Reflect.set(host, 'noDeprecation', noDeprecation);
  return binding;
}

/** Worker threads and Node programs, however they are started, get register and this process's servers. */
export function registerInChildren(intercept: Intercept, isOver: () => boolean): void {
  intercept(threads, 'Worker', ([file, given], proceed) => {
    const options = given as WorkerOptions | undefined;
    if (options?.name === HELPER_THREAD) return proceed([file, options]);
    threads.setEnvironmentData(LINK_VARIABLE, bequeath(isOver).text);
    return startWorker(options, (changed) => proceed([file, changed]));
  });
  const { ChildProcess } = builtin('node:child_process') as typeof import('node:child_process');
  intercept(ChildProcess.prototype, 'spawn', ([options], proceed) =>
    proceed([forProcess(options as SpawnOptions, bequeath(isOver).text)]),
  );
  intercept(
    syncBinding(),
    'spawn',
    ([given], proceed) => {
      const { text, host } = bequeath(isOver);
      const options = forProcess(given as SpawnOptions, text);
      return host ? host.spawnSync(options) : proceed([options]);
    },
    'spawnSync',
  );
  Module.syncBuiltinESMExports();
}
