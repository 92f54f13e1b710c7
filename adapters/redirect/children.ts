import Module from 'node:module';
import { builtin } from '../loader/host';
import { registerFile } from './entry';
import type { Intercept } from './intercept';

interface ChildOptions {
  env?: NodeJS.ProcessEnv | symbol;
  execArgv?: string[];
}

/** Leaves the child the flags that it inherits. */
function viaEnvironment(options: ChildOptions | undefined): ChildOptions {
  const env = (options?.env ?? process.env) as NodeJS.ProcessEnv;
  const NODE_OPTIONS = `--require ${JSON.stringify(registerFile())} ${env.NODE_OPTIONS ?? ''}`;
  return { ...options, env: { ...env, NODE_OPTIONS } };
}

function viaFlags(options: ChildOptions | undefined): ChildOptions {
  return { ...options, execArgv: ['--require', registerFile(), ...(options?.execArgv ?? [])] };
}

function startWorker(options: ChildOptions | undefined, start: (options: ChildOptions) => unknown): unknown {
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

/** Worker threads and forks, such as BullMQ's sandboxes, get servers of their own rather than a real Redis. */
export function registerInChildren(intercept: Intercept): void {
  intercept(builtin('node:worker_threads') as object, 'Worker', ([file, options], proceed) =>
    startWorker(options as ChildOptions, (given) => proceed([file, given])),
  );
  intercept(builtin('node:child_process') as object, 'fork', ([file, second, third], proceed) => {
    const [args, options] = second && !Array.isArray(second) ? [[], second] : [second ?? [], third];
    return proceed([file, args, viaEnvironment(options as ChildOptions)]);
  });
  Module.syncBuiltinESMExports();
}
