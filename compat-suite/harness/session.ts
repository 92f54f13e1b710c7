import type { RedisOptions } from 'ioredis';
import type { Protocol } from '../../src/protocol/reply';
import type { Target } from './backends';
import { showLoosely, type Looser } from './looser';
import type { Value } from './value';

/** One way to talk to a server. */
export interface Variant {
  name: string;
  client: 'wire' | 'ioredis' | 'node-redis' | 'library';
  protocol: Protocol;
}

export const VARIANTS: Variant[] = (['ioredis', 'node-redis', 'wire'] as const).flatMap((client) =>
  ([2, 3] as const).map((protocol) => ({ name: `${client}/${protocol}`, client, protocol })),
);

/** What a run saw: a label and a shown value for each step. */
export type Transcript = [label: string, shown: string][];

const POLL_LIMIT_MS = 10_000;

export const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

/** Polls until the condition holds. */
export async function until(condition: () => unknown): Promise<void> {
  const deadline = Date.now() + POLL_LIMIT_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(2);
  }
}

const templates = new Map<unknown, Partial<Record<Protocol, any>>>();

/** `createClient` builds a class of a thousand methods each time, which a duplicate of this client does not. */
function templateFor(nodeRedis: Target['nodeRedis'], protocol: Protocol) {
  if (!templates.has(nodeRedis)) templates.set(nodeRedis, {});
  return (templates.get(nodeRedis)![protocol] ??= nodeRedis.createClient({ RESP: protocol }));
}

/** One run of one scenario: the connections that it opens and the results that it sees. */
export class Session {
  readonly transcript: Transcript = [];
  private readonly closers: (() => void)[] = [];
  private observer?: ReturnType<Session['openWire']>;

  constructor(
    readonly target: Target,
    readonly variant: Variant,
  ) {}

  note(label: string, value: Value, loosers: Looser[]): void {
    this.transcript.push([label, showLoosely(value, loosers)]);
  }

  async openWire(protocol = this.variant.protocol) {
    const connection = await this.target.openWire(protocol);
    this.closers.push(() => connection.close());
    return connection;
  }

  openIoredis(options: RedisOptions = {}) {
    const { ioredis, address } = this.target;
    const client = new ioredis.Redis({ ...address, protocol: this.variant.protocol, ...options });
    client.on('error', () => {}); // the commands that it affects fail too
    this.closers.push(() => client.disconnect());
    return client;
  }

  async openNodeRedis(options: any = {}): Promise<any> {
    const { nodeRedis, address } = this.target;
    const socket = { ...address, ...options.socket };
    const { protocol } = this.variant;
    const client = options.scripts
      ? nodeRedis.createClient({ ...options, RESP: protocol, socket })
      : templateFor(nodeRedis, protocol).duplicate({ ...options, socket });
    client.on('error', () => {}); // likewise
    this.closers.push(() => client.isOpen && client.destroy());
    return client.connect();
  }

  /** How many clients the server says are blocked. */
  async countBlocked(): Promise<number> {
    this.observer ??= this.openWire(2);
    const info = await (await this.observer).demand(['INFO', 'clients']);
    return Number(/blocked_clients:(\d+)/.exec(info)?.[1]);
  }

  close(): void {
    for (const close of this.closers.splice(0)) close();
  }
}
