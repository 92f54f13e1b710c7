import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { HELPER_THREAD } from '../home';

/** A helper's program. It runs from its own text, so it can use nothing but its arguments. */
export type Program<In, Out> = (load: NodeJS.Require, post: (message: Out) => void) => (message: In) => void;

function boot(load: NodeJS.Require, program: Program<unknown, unknown>): void {
  const { workerData } = load('node:worker_threads') as typeof import('node:worker_threads');
  const { port, bell } = workerData as { port: MessagePort; bell: Int32Array };
  const post = (message: unknown): void => {
    port.postMessage(message);
    Atomics.add(bell, 0, 1);
    Atomics.notify(bell, 0);
  };
  port.on('message', program(load, post));
}

/** Counts the messages that all helpers have posted. */
const bell = new Int32Array(new SharedArrayBuffer(4));
const threads = new Set<{ drain(): void }>();

/** A thread that works on while this one is blocked. It never keeps the process alive. */
export class HelperThread<In, Out> {
  private readonly worker: Worker;
  private readonly port: MessagePort;

  constructor(
    program: Program<In, Out>,
    private readonly onMessage: (message: Out) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.worker = new Worker(`(${boot})(require, ${program})`, {
      eval: true,
      name: HELPER_THREAD,
      execArgv: [],
      env: {},
      workerData: { port: port2, bell },
      transferList: [port2],
    });
    this.worker.unref();
    this.port = port1.on('message', onMessage);
    port1.unref();
    threads.add(this);
  }

  post(message: In): void {
    this.port.postMessage(message);
  }

  drain(): void {
    for (let next; (next = receiveMessageOnPort(this.port));) this.onMessage(next.message as Out);
  }

  end(): void {
    threads.delete(this);
    this.port.close();
    void this.worker.terminate();
    this.worker.unref();
  }
}

export const PAUSE_MS = 10;

/** Blocks this thread, but for the helpers' messages. `isDone` is asked after those, and after each quiet pause. */
export function blockUntil(isDone: (wasQuiet: boolean) => boolean): void {
  for (let wasQuiet = false; ;) {
    const rung = Atomics.load(bell, 0);
    for (const thread of threads) thread.drain();
    if (isDone(wasQuiet)) return;
    wasQuiet = Atomics.wait(bell, 0, rung, PAUSE_MS) === 'timed-out';
  }
}
