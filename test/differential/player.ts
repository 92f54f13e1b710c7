import type { Target } from '../../compat-suite/harness/backends';
import { mask, showLoosely, unordered, unorderedPairs } from '../../compat-suite/harness/looser';
import type { Transcript } from '../../compat-suite/harness/session';
import { isError, show, type Aggregate, type Scalar, type Value } from '../../compat-suite/harness/value';
import type { WireConnection } from '../../compat-suite/harness/wire';
import { quote } from '../../src/protocol/inline';
import { has } from '../support/real-redis';
import { DISTANCES } from './families';
import { deadline, remaining } from './lifetimes';
import type { Call, Sequence } from './sequences';

/** A call as a line of a compat scenario. */
export const spell = (args: string[]) => args.map((arg) => (/^[!#-&(-?A-~]+$/.test(arg) ? arg : quote(arg))).join(' ');

/** By the name of a type, the commands that show all of a value. */
export type Readers = Record<string, (key: string) => Call | Call[]>;

const READERS: Readers = {
  string: (key) => ({ args: ['GET', key], loosers: [] }),
  list: (key) => ({ args: ['LRANGE', key, '0', '-1'], loosers: [] }),
  set: (key) => ({ args: ['SMEMBERS', key], loosers: [unordered()] }),
  hash: (key) => ({ args: ['HGETALL', key], loosers: [unorderedPairs()] }),
  zset: (key) => ({
    args: ['ZRANGE', key, '0', '-1', 'WITHSCORES'],
    loosers: key === DISTANCES ? [mask(/(?<=\.\d{5})\d+/)] : [],
  }),
  stream: (key) => ({ args: ['XINFO', 'STREAM', key, 'FULL', 'COUNT', '0'], loosers: [deadline] }),
};

const COUNTERS = /(keyspace_hits|keyspace_misses|expired_keys|expired_subkeys|expired_fields):\d+/g;

/** SORT looks up its weights in a hash table's order, so each run of misses is sorted. */
function withMissesUnordered(events: string[]): string[] {
  const runs: string[][] = [[]];
  for (const event of events) {
    if (/^\d+:keymiss /.test(event)) runs.at(-1)!.push(event);
    else runs.push([event], []);
  }
  return runs.flatMap((run) => run.sort());
}

const sortedTexts = (list: Value) => ((unordered()(list) as Aggregate).items as Scalar[]).map(({ text }) => text);

interface Waiter {
  connection: WireConnection;
  id: string;
}

/** Plays sequences on one server, noting the replies, the counters, the keyspace events and the data left at the end. */
export class Player {
  private readonly waiters: Waiter[] = [];
  private stillWaiting = 0;

  private constructor(
    private readonly target: Target,
    private readonly client: WireConnection,
    private readonly listener: WireConnection,
    private readonly readers: Readers,
  ) {}

  static async open(target: Target, readers: Readers = {}): Promise<Player> {
    const [client, listener] = await Promise.all([target.openWire(), target.openWire()]);
    // Otherwise a key with a past deadline would go at a moment of the server's choosing.
    await client.demand(['DEBUG', 'SET-ACTIVE-EXPIRE', '0']);
    await client.demand(['CONFIG', 'SET', 'notify-keyspace-events', has('7.0') ? 'EAnm' : 'EAm']);
    await listener.demand(['PSUBSCRIBE', '__keyevent@*']);
    return new Player(target, client, listener, { ...READERS, ...readers });
  }

  async play({ protocol, settings, calls }: Sequence): Promise<Transcript> {
    const { client } = this;
    await client.pipeline([
      ['UNWATCH'],
      ['SELECT', '0'],
      ['FLUSHALL'],
      ['CONFIG', 'RESETSTAT'],
      ['HELLO', `${protocol}`],
    ]);
    await this.configure(settings);
    const replies = await this.runWithWaiters(calls, protocol);
    const counters = (await client.demand(['INFO', 'stats'])).match(COUNTERS)!;
    const data = [...(await this.readDatabase('0')), ...(await this.readDatabase('1'))];
    const events = await this.readEvents();
    return [...replies, ['keyspace events', events.join(', ')], ...data, ['INFO stats', counters.sort().join(' ')]];
  }

  /** One setting at a time, and by their older names, as Redis 6.2 needs. Small sets have settings since 7.2. */
  private async configure(settings: string[]): Promise<void> {
    const pairs = settings.flatMap((name, i) => (i % 2 ? [] : [[name, settings[i + 1]]]));
    const commands = pairs
      .filter(([name]) => has('7.2') || !name.startsWith('set-max-listpack'))
      .map(([name, value]) => ['CONFIG', 'SET', has('7.0') ? name : name.replace('listpack', 'ziplist'), value]);
    const refusal = (await this.client.pipeline(commands)).find(isError);
    if (refusal) throw new Error(`CONFIG SET answered ${show(refusal)}`);
  }

  private async runWithWaiters(calls: Call[], protocol: number): Promise<Transcript> {
    const transcript: Transcript = [];
    const waits: Promise<Transcript[number]>[] = [];
    let start = 0;
    for (const [i, call] of calls.entries()) {
      if (!call.waits) continue;
      transcript.push(...(await this.run(calls.slice(start, i))));
      start = i + 1;
      const { connection } = (this.waiters[waits.length] ??= await this.openWaiter());
      await connection.demand(['HELLO', `${protocol}`]);
      waits.push(this.wait(connection, call));
      while ((await this.client.countBlocked()) !== this.stillWaiting);
    }
    transcript.push(...(await this.run(calls.slice(start))));
    await this.client.pipeline(this.waiters.slice(0, waits.length).map(({ id }) => ['CLIENT', 'UNBLOCK', id]));
    return [...transcript, ...(await Promise.all(waits))];
  }

  private async openWaiter(): Promise<Waiter> {
    const connection = await this.target.openWire();
    return { connection, id: await connection.demand(['CLIENT', 'ID']) };
  }

  private async wait(connection: WireConnection, { args }: Call): Promise<Transcript[number]> {
    this.stillWaiting++;
    const reply = await connection.call(args);
    this.stillWaiting--;
    return [spell(args), show(reply)];
  }

  private async run(calls: Call[]): Promise<Transcript> {
    const replies = await this.client.pipeline(calls.map(({ args }) => args));
    return calls.map(({ args, loosers }, i) => [spell(args), showLoosely(replies[i], loosers)]);
  }

  private async readDatabase(index: string): Promise<Transcript> {
    const [, listing] = await this.client.pipeline([
      ['SELECT', index],
      ['KEYS', '*'],
    ]);
    const keys = sortedTexts(listing);
    const types = (await this.client.pipeline(keys.map((key) => ['TYPE', key]))) as Scalar[];
    const reads = keys.flatMap((key, i) => [
      { args: ['OBJECT', 'ENCODING', key], loosers: [] },
      has('7.0') ? { args: ['PEXPIRETIME', key], loosers: [deadline] } : { args: ['PTTL', key], loosers: [remaining] },
      ...[this.readers[types[i].text](key)].flat(),
    ]);
    const hashes = keys.filter((_, i) => types[i].text === 'hash');
    for (const [i, names] of (await this.client.pipeline(hashes.map((key) => ['HKEYS', key]))).entries()) {
      const fields = sortedTexts(names);
      reads.push({ args: ['HPEXPIRETIME', hashes[i], 'FIELDS', `${fields.length}`, ...fields], loosers: [deadline] });
    }
    return [[`keys of database ${index}`, spell(keys)], ...(await this.run(reads))];
  }

  private async readEvents(): Promise<string[]> {
    const events: string[] = [];
    this.listener.send(['PING']);
    for (;;) {
      const [kind, , channel, key] = ((await this.listener.read()) as Aggregate).items as Scalar[];
      if (kind.text === 'pong') return withMissesUnordered(events);
      events.push(`${channel.text.replace(/__keyevent@|__/g, '')} ${show(key)}`);
    }
  }
}
