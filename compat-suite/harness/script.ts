import { toBuffer } from '../../src/protocol/bytes';
import type { Bytes } from '../../src/protocol/reply';
import { asModuleName } from '../../test/support/real-modules';
import { has, isOneOf } from '../../test/support/real-redis';
import type { Scenario } from './scenario';
import { expand, parseScript, type Step } from './script-syntax';
import { sleep, until, VARIANTS, type Session } from './session';
import { fromExactReply, isScalar, type Value } from './value';
import { WireConnection } from './wire';

interface Connection {
  call(args: Bytes[]): Promise<Value>;
  close(): void;
}

// ioredis would take a lone Buffer after MSET or HSET for an object of fields, so text goes as text.
const asArgument = (bytes: Bytes) => (/[\x80-\xff]/.test(bytes) ? toBuffer(bytes) : bytes);

async function openConnection(session: Session): Promise<Connection> {
  const settle = (reply: Promise<unknown>) => reply.then(fromExactReply, fromExactReply);
  if (session.variant.client === 'wire') return session.openWire();
  if (session.variant.client === 'ioredis') {
    const client = session.openIoredis({ stringNumbers: true, retryStrategy: null, lazyConnect: true });
    await client.connect();
    return {
      call: ([name, ...args]) => settle(client.callBuffer(name, args.map(asArgument))),
      close: () => client.disconnect(),
    };
  }
  const { BLOB_STRING, SIMPLE_STRING, VERBATIM_STRING, NUMBER, DOUBLE, MAP } = session.target.nodeRedis.RESP_TYPES;
  const strings = { [BLOB_STRING]: Buffer, [SIMPLE_STRING]: Buffer, [VERBATIM_STRING]: Buffer };
  const typeMapping = { ...strings, [NUMBER]: String, [DOUBLE]: String, [MAP]: Array };
  const client = await session.openNodeRedis({ socket: { reconnectStrategy: false } });
  return {
    call: (args) => settle(client.sendCommand(args.map(asArgument), { typeMapping })),
    close: () => client.destroy(),
  };
}

function asWire(connection: Connection, step: Step): WireConnection {
  if (connection instanceof WireConnection) return connection;
  throw new Error(`This line needs @only(wire) in its scenario: ${step.label}`);
}

class ScriptRun {
  private readonly connections = new Map<string, Connection>();
  private readonly awaited = new Map<string, Promise<Value>>();
  private readonly saved = new Map<string, Bytes>();
  private unanswered = 0;

  constructor(private readonly session: Session) {}

  async perform(step: Step): Promise<void> {
    const { directives, connection: name } = step;
    if (directives.has('sleep')) return sleep(Number(directives.get('sleep')));
    const connection = this.connections.get(name) ?? (await openConnection(this.session));
    this.connections.set(name, connection);
    if (directives.has('close')) return this.close(name);
    if (directives.has('reply')) return this.note(step, await this.nextReply(connection, step));
    const args = expand(step.words, this.saved);
    if (directives.has('silent')) return asWire(connection, step).send(args);
    if (directives.has('blocks')) return this.block(name, connection.call(args));
    this.note(step, await connection.call(args));
  }

  private note(step: Step, reply: Value): void {
    const name = step.directives.get('save');
    if (name && isScalar(reply)) this.saved.set(name, reply.text);
    this.session.note(step.label, reply, step.loosers);
  }

  private nextReply(connection: Connection, step: Step): Promise<Value> {
    const reply = this.awaited.get(step.connection) ?? asWire(connection, step).read();
    this.awaited.delete(step.connection);
    return reply;
  }

  private block(name: string, reply: Promise<Value>): Promise<void> {
    this.unanswered++;
    this.awaited.set(
      name,
      reply.finally(() => this.unanswered--),
    );
    return this.settle();
  }

  private async close(name: string): Promise<void> {
    this.connections.get(name)!.close();
    this.connections.delete(name);
    this.awaited.delete(name);
    await this.settle();
  }

  /** Waits until the server is blocked on exactly the commands that have no answer yet. */
  private settle(): Promise<void> {
    return until(async () => this.unanswered === (await this.session.countBlocked()));
  }
}

const isHeader = (step: Step) =>
  step.directives.has('only') ||
  step.directives.has('needs') ||
  (step.directives.has('since') && step.label.startsWith('@since'));

/** A scenario of nothing but commands, a line each. docs/compat-suite.md gives the syntax. */
export function commands(name: string, script: string): Scenario {
  const lines = parseScript(script);
  const headers = new Map(lines.filter(isHeader).flatMap((step) => [...step.directives]));
  const steps = lines.filter(
    (step) => !isHeader(step) && has(step.directives.get('since')) && !isOneOf(step.directives.get('except')),
  );
  const only = headers.get('only')?.split(' ') ?? [];
  const needs = headers.get('needs')?.split(' ').map(asModuleName);
  if (lines.some((step) => isHeader(step) && step.words.length > 0)) {
    throw new Error(`@only and @needs take a line of their own, in "${name}"`);
  }
  return {
    name,
    variants: VARIANTS.filter(({ client, protocol }) => only.every((w) => w === client || w === `resp${protocol}`)),
    needs,
    since: headers.get('since'),
    async run(session) {
      const run = new ScriptRun(session);
      for (const step of steps) await run.perform(step);
    },
  };
}
