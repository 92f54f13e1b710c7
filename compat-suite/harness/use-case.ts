import type { Looser } from './looser';
import type { Scenario } from './scenario';
import { until, VARIANTS, type Session, type Variant } from './session';
import { fromResult } from './value';

type Command = [name: string, ...args: (string | number | Buffer)[]];
type Listener = (message: string, channel: string) => void;

/** What both libraries can do. Maps come as flat arrays and doubles as strings; an error reply rejects. */
export interface NeutralClient {
  call(...command: Command): Promise<any>;
  pipeline(commands: Command[]): Promise<any[]>;
  /** Gives null when a watched key has changed. */
  multi(commands: Command[]): Promise<any[] | null>;
  subscribe(channel: string, listener: Listener): Promise<unknown>;
  psubscribe(pattern: string, listener: Listener): Promise<unknown>;
}

interface Context<Client, Options> {
  redis: Client;
  /** Opens another connection, which is closed when the scenario ends. */
  connect(options?: Options): Promise<Client>;
  /** Notes a result for comparison. A promise is awaited, and its rejection is the result. */
  see(label: string, result: unknown, ...loosers: Looser[]): Promise<void>;
  /** Waits until this many clients are blocked. */
  blocked(count: number): Promise<void>;
  session: Session;
}

function neutralIoredis(session: Session): NeutralClient {
  const client = session.openIoredis();
  const unwrap = (results: [Error | null, unknown][] | null) =>
    results?.map(([error, reply]) => {
      if (error) throw error;
      return reply;
    }) ?? null;
  const asCalls = (commands: Command[]) => commands.map((command) => ['call', ...command]);
  return {
    call: (name, ...args) => client.call(name, args),
    pipeline: async (commands) => unwrap(await client.pipeline(asCalls(commands)).exec())!,
    multi: async (commands) => unwrap(await client.multi(asCalls(commands)).exec()),
    subscribe: (channel, listener) =>
      client.on('message', (from, message) => from === channel && listener(message, from)).subscribe(channel),
    psubscribe: (pattern, listener) =>
      client.on('pmessage', (match, from, message) => match === pattern && listener(message, from)).psubscribe(pattern),
  };
}

async function neutralNodeRedis(session: Session): Promise<NeutralClient> {
  const { RESP_TYPES, WatchError } = session.target.nodeRedis;
  const typeMapping = { [RESP_TYPES.MAP]: Array, [RESP_TYPES.DOUBLE]: String };
  const client = await session.openNodeRedis({ commandOptions: { typeMapping } });
  const asArgs = (command: Command) => command.map((arg) => (typeof arg === 'number' ? `${arg}` : arg));
  const queue = (commands: Command[]) =>
    commands.reduce((multi, command) => multi.addCommand(asArgs(command)), client.multi());
  return {
    call: (...command) => client.sendCommand(asArgs(command)),
    pipeline: (commands) => queue(commands).execAsPipeline(),
    multi: (commands) =>
      queue(commands)
        .exec()
        .catch((error: Error) => (error instanceof WatchError ? null : Promise.reject(error))),
    subscribe: (channel, listener) => client.subscribe(channel, listener),
    psubscribe: (pattern, listener) => client.pSubscribe(pattern, listener),
  };
}

function defineForm<Client, Options = never>(
  clients: Variant['client'][],
  open: (session: Session, options?: Options) => Client | Promise<Client>,
) {
  const variants = VARIANTS.filter(({ client }) => clients.includes(client));
  return (
    name: string,
    body: (context: Context<Client, Options>) => Promise<unknown>,
    { isLarge = false } = {},
  ): Scenario => ({
    name,
    variants,
    isLarge,
    async run(session) {
      await body({
        redis: await open(session),
        connect: async (options) => open(session, options),
        async see(label, result, ...loosers) {
          const outcome = await Promise.resolve(result).catch((error) => error);
          session.note(label, fromResult(outcome), loosers);
        },
        blocked: (count) => until(async () => (await session.countBlocked()) === count),
        session,
      });
    },
  });
}

/** A scenario written once for both libraries. */
export const useCase = defineForm(['ioredis', 'node-redis'], (session) =>
  session.variant.client === 'ioredis' ? neutralIoredis(session) : neutralNodeRedis(session),
);

/** A scenario on ioredis's own API. */
export const ioredisCase = defineForm(['ioredis'], (session, options?: Parameters<Session['openIoredis']>[0]) =>
  session.openIoredis(options),
);

/** A scenario on node-redis's own API. */
export const nodeRedisCase = defineForm(['node-redis'], (session, options?: object) => session.openNodeRedis(options));
