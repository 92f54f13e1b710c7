// A `*Sync` call would block the thread that holds the servers. So a helper thread makes the call, and this one serves
// the link until the child has ended.
import { blockUntil, HelperThread, type Program } from './thread';

/** What Node's own `spawnSync` passes to its binding. */
export type SpawnOptions = Record<string, unknown>;

interface SpawnResult {
  output: (Uint8Array | null)[] | null;
}

interface Outcome {
  result?: SpawnResult;
  error?: unknown;
}

const program: Program<SpawnOptions, Outcome> = (load, post) => {
  const host = load('node:process') as { binding(name: string): { spawn(options: SpawnOptions): SpawnResult } };
  return (options) => {
    try {
      post({ result: host.binding('spawn_sync').spawn(options) });
    } catch (error) {
      post({ error });
    }
  };
};

/** Those that the binding reads. Others may hold what cannot go to a thread. */
const OPTIONS = /^(file|args|cwd|envPairs|detached|[ug]id|timeout|maxBuffer|killSignal|windows\w+)$/;

let thread: HelperThread<SpawnOptions, Outcome> | undefined;
const outcomes: Outcome[] = [];

export function spawnSync(options: SpawnOptions, meanwhile: (wasQuiet: boolean) => void): SpawnResult {
  thread ??= new HelperThread(program, (outcome) => outcomes.push(outcome));
  const stdio = (options.stdio as SpawnOptions[]).map(({ type, readable, writable, fd, input }) => ({
    type,
    readable,
    writable,
    fd,
    input,
  }));
  thread.post({ ...Object.fromEntries(Object.entries(options).filter(([name]) => OPTIONS.test(name))), stdio });
  blockUntil((wasQuiet) => {
    meanwhile(wasQuiet);
    return outcomes.length > 0;
  });
  const { result, error } = outcomes.pop() as Outcome;
  if (!result) throw error;
  result.output?.forEach((bytes, fd, output) => {
    if (bytes) output[fd] = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  });
  return result;
}

export function endSpawning(): void {
  thread?.end();
  thread = undefined;
}
