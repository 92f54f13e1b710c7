import { createHash } from 'node:crypto';
import { inPairs, show, type Aggregate, type Scalar } from '../../compat-suite/harness/value';
import type { WireConnection } from '../../compat-suite/harness/wire';
import { quote } from '../../src/protocol/inline';

const DATABASE_COUNT = 16;
const LONGEST_SHOWN = 100;

const texts = async (connection: WireConnection, ...args: string[]) =>
  ((await connection.call(args)) as Aggregate).items.map((item) => (item as Scalar).text);

async function describeValue(connection: WireConnection, key: string, type: string): Promise<string> {
  const isOrdered = (await connection.demand(['OBJECT', 'ENCODING', key])) !== '"hashtable"';
  const inOrder = <T>(items: T[]) => (isOrdered ? items : items.sort());
  if (type === '+set')
    return inOrder(await texts(connection, 'SMEMBERS', key))
      .map(quote)
      .join();
  if (type === '+list') return connection.demand(['LRANGE', key, '0', '-1']);
  if (type === '+zset') return connection.demand(['ZRANGE', key, '0', '-1', 'WITHSCORES']);
  if (type === '+stream') return connection.demand(['XINFO', 'STREAM', key, 'FULL', 'COUNT', '0']);
  if (type !== '+hash') return connection.demand(['GET', key]);
  const pairs = inOrder(inPairs(await texts(connection, 'HGETALL', key)));
  const fields = pairs.map(([field]) => field);
  const expiries = await connection.demand(['HPEXPIRETIME', key, 'FIELDS', `${fields.length}`, ...fields]);
  return `${pairs.flat().map(quote).join()} ${expiries}`;
}

/** All that a Redis 8.0 holds, with a line for each key: its database, name, type, expiry and value. */
export async function describeData(connection: WireConnection): Promise<string[]> {
  const lines = [show(await connection.call(['FUNCTION', 'LIST', 'WITHCODE']))];
  for (let db = DATABASE_COUNT - 1; db >= 0; db--) {
    await connection.demand(['SELECT', `${db}`]);
    for (const key of (await texts(connection, 'KEYS', '*')).sort()) {
      const type = await connection.demand(['TYPE', key]);
      const expiry = await connection.demand(['PEXPIRETIME', key]);
      const value = await describeValue(connection, key, type);
      const shown = value.length > LONGEST_SHOWN ? `sha1:${createHash('sha1').update(value).digest('hex')}` : value;
      lines.push(`${db} ${quote(key)} ${type} ${expiry} ${shown}`);
    }
  }
  return lines;
}

export async function fill(connection: WireConnection, commands: string[][]): Promise<void> {
  for (const command of commands) await connection.demand(command);
}
