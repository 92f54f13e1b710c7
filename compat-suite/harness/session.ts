import type { RedisOptions } from 'ioredis';
import type { Protocol } from '../../src/protocol/reply';
import type { Address, Target } from './backends';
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

/** Spells each node's address as `<host>` and `<port of node 0>`, since no two deployments share addresses. */
function withNodeNames(shown: string, nodes: Address[]): string {
  const text = nodes.reduce((result, { host }) => result.replaceAll(host, '<host>'), shown);
  // The mock's sentinel and its master have the same port, on different hosts.
  return text.replace(/(?<=<host>(?::|", "?|", "port"[,:] "?))\d+|(?<="port"[,:] "?)\d+/g, (digits) => {
    const index = nodes.findLastIndex(({ port }) => `${port}` === digits);
    return index < 0 ? digits : `<port of node ${index}>`;
  });
}

/** One run of one scenario: the connections that it opens and the results that it sees. */
export class Session {
  readonly transcript: Transcript = [];
  private readonly closers: (() => unknown)[] = [];
  private observer?: ReturnType<Session['openWire']>;

  constructor(
    readonly target: Target,
    readonly variant: Variant,
  ) {}

  note(label: string, value: Value, loosers: Looser[]): void {
    const shown = showLoosely(value, loosers);
    this.transcript.push([label, this.target.nodes.length > 1 ? withNodeNames(shown, this.target.nodes) : shown]);
  }

  /** Has something closed when the scenario ends. */
  atEnd(close: () => unknown): void {
    this.closers.push(close);
  }

  async openWire(protocol = this.variant.protocol) {
    const connection = await this.target.openWire(protocol);
    this.atEnd(() => connection.close());
    return connection;
  }

  openIoredis(options: RedisOptions = {}) {
    const { ioredis, nodes } = this.target;
    const client = new ioredis.Redis({ ...nodes[0], protocol: this.variant.protocol, ...options });
    client.on('error', () => {}); // the commands that it affects fail too
    this.atEnd(() => client.disconnect());
    return client;
  }

  async openNodeRedis(options: any = {}): Promise<any> {
    const { nodeRedis, nodes } = this.target;
    const socket = { ...nodes[0], ...options.socket };
    const { protocol } = this.variant;
    const client = options.scripts
      ? nodeRedis.createClient({ ...options, RESP: protocol, socket })
      : templateFor(nodeRedis, protocol).duplicate({ ...options, socket });
    client.on('error', () => {}); // likewise
    this.atEnd(() => client.isOpen && client.destroy());
    return client.connect();
  }

  async countBlocked(): Promise<number> {
    this.observer ??= this.openWire(2);
    return (await this.observer).countBlocked();
  }

  async close(): Promise<void> {
    await Promise.all(this.closers.splice(0).map((close) => close()));
  }
}
