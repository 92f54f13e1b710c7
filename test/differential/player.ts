import type { Target } from '../../compat-suite/harness/backends';
import { showLoosely, time, unordered, unorderedPairs } from '../../compat-suite/harness/looser';
import type { Transcript } from '../../compat-suite/harness/session';
import { show, type Aggregate, type Scalar } from '../../compat-suite/harness/value';
import type { WireConnection } from '../../compat-suite/harness/wire';
import { quote } from '../../src/protocol/inline';
import type { Call, Sequence } from './sequences';

/** A call as a line of a compat scenario. */
export const spell = (args: string[]) => args.map((arg) => (/^[!#-&(-?A-~]+$/.test(arg) ? arg : quote(arg))).join(' ');

const READERS: Record<string, (key: string) => Call> = {
  string: (key) => ({ args: ['GET', key], loosers: [] }),
  list: (key) => ({ args: ['LRANGE', key, '0', '-1'], loosers: [] }),
  set: (key) => ({ args: ['SMEMBERS', key], loosers: [unordered()] }),
  hash: (key) => ({ args: ['HGETALL', key], loosers: [unorderedPairs()] }),
  zset: (key) => ({ args: ['ZRANGE', key, '0', '-1', 'WITHSCORES'], loosers: [] }),
  stream: (key) => ({ args: ['XINFO', 'STREAM', key, 'FULL', 'COUNT', '0'], loosers: [time()] }),
};

/** Plays sequences on one server, noting the replies, the keyspace events and the data left at the end. */
export class Player {
  private constructor(
    private readonly client: WireConnection,
    private readonly listener: WireConnection,
  ) {}

  static async open(target: Target): Promise<Player> {
    const [client, listener] = await Promise.all([target.openWire(), target.openWire()]);
    // Otherwise a key with a past deadline would go at a moment of the server's choosing.
    await client.demand(['DEBUG', 'SET-ACTIVE-EXPIRE', '0']);
    await client.demand(['CONFIG', 'SET', 'notify-keyspace-events', 'EAn']);
    await listener.demand(['PSUBSCRIBE', '__keyevent@*']);
    return new Player(client, listener);
  }

  async play({ protocol, settings, calls }: Sequence): Promise<Transcript> {
    await this.client.pipeline([['RESET'], ['FLUSHALL'], ['HELLO', `${protocol}`]]);
    await this.client.demand(['CONFIG', 'SET', ...settings]);
    const replies = await this.run(calls);
    const data = [...(await this.readDatabase('0')), ...(await this.readDatabase('1'))];
    const events = await this.readEvents();
    return [...replies, ...data, ['keyspace events', events.join(', ')]];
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
    const keys = ((unordered()(listing) as Aggregate).items as Scalar[]).map(({ text }) => text);
    const types = (await this.client.pipeline(keys.map((key) => ['TYPE', key]))) as Scalar[];
    const reads = keys.flatMap((key, i) => [
      { args: ['OBJECT', 'ENCODING', key], loosers: [] },
      { args: ['PEXPIRETIME', key], loosers: [time()] },
      READERS[types[i].text](key),
    ]);
    return [[`keys of database ${index}`, spell(keys)], ...(await this.run(reads))];
  }

  private async readEvents(): Promise<string[]> {
    const events: string[] = [];
    this.listener.send(['PING']);
    for (;;) {
      const [kind, , channel, key] = ((await this.listener.read()) as Aggregate).items as Scalar[];
      if (kind.text === 'pong') return events;
      events.push(`${channel.text.replace(/__keyevent@|__/g, '')} ${show(key)}`);
    }
  }
}
