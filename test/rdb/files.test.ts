import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadFile } from '../../src/transports/load';
import { crc64 } from '../../src/rdb/crc64';
import { startListening } from '../support/listening';
import { scratchFolder } from '../support/stand-alone';
import { MODULE_DATASET } from './dataset';
import { describeData, fill } from './describe';

const fixture = (name: string) => join(__dirname, 'fixtures', name);

/** A file of version 12 around some records, written as latin1 text. */
function fileOf(records: string, header = 'REDIS0012'): Buffer {
  const body = Buffer.from(`${header}${records}\xff`, 'latin1');
  return Buffer.concat([body, crc64([body])]);
}

async function load(contents: Buffer) {
  const { server, connection } = await startListening();
  await connection.demand(['SET', 'before', '1']);
  const path = join(scratchFolder(), 'some.rdb');
  writeFileSync(path, contents);
  return { connection, run: () => loadFile(server, path) };
}

test.each(['redis-6.0', 'redis-7.0', 'redis-8.0', 'redis-double-0.1'])(
  'a file of %s holds what Redis 8.0 finds in it, before and after a reload',
  async (name) => {
    const { server, connection } = await startListening();
    const recorded = readFileSync(fixture(`${name}.txt`), 'latin1')
      .trimEnd()
      .split('\n');
    loadFile(server, fixture(`${name}.rdb`));
    expect(await describeData(connection)).toEqual(recorded);
    await connection.demand(['DEBUG', 'RELOAD']);
    expect(await describeData(connection)).toEqual(recorded);
  },
);

test('JSON documents and Bloom filters load as they were made', async () => {
  const [made, loaded] = [await startListening(), await startListening()];
  await fill(made.connection, MODULE_DATASET);
  loadFile(loaded.server, fixture('redis-double-0.1-modules.rdb'));
  await loaded.connection.demand(['DEBUG', 'RELOAD']);
  const questions = ['growing', 'fixed'].flatMap((key) => [
    ['BF.INFO', key],
    ['BF.MEXISTS', key, 'a', 'e', 'z'],
    ['BF.SCANDUMP', key, '0'],
    ['BF.SCANDUMP', key, '1'],
  ]);
  for (const question of [['JSON.GET', 'document'], ...questions]) {
    expect(await loaded.connection.demand(question)).toBe(await made.connection.demand(question));
  }
});

const STRING = '\x00\x01k\x01v';
const UNKNOWN_MODULE = '\x81\x30\x16\xe5\xa2\x89\x97\x14\x04';

test.each([
  ['a plain list', fileOf('\x01\x01k\x02\x01a\xc0\x07'), 'LRANGE k 0 -1', '["a", "7"]'],
  [
    'scores as text',
    fileOf('\x03\x01k\x02\x01a\x031.5\x01b\xff'),
    'ZRANGE k 0 -1 WITHSCORES',
    '["b", "-inf", "a", "1.5"]',
  ],
  ['a zipmap', fileOf('\x09\x01k\x08\x01\x01f\x01\x01v?\xff'), 'HGETALL k', '["f", "v"]'],
  ['one ziplist', fileOf('\x0a\x01k\x0d\x0d\0\0\0\x0a\0\0\0\x01\0\0\xf3\xff'), 'LRANGE k 0 -1', '["2"]'],
  ['an expiry in seconds', fileOf(`\xfd\xff\xff\xff\x7f${STRING}`), 'EXPIRETIME k', '2147483647'],
  ['a key that has expired', fileOf(`\xfc\x01\0\0\0\0\0\0\0${STRING}`), 'DBSIZE', '0'],
  ['an empty collection', fileOf('\x02\x01k\x00'), 'DBSIZE', '0'],
  ["a cluster node's slot sizes", fileOf(`\xf4\x05\x01\x00${STRING}`), 'GET k', '"v"'],
  ["a module's counters", fileOf(`\xf7${UNKNOWN_MODULE}\x02\x02\x02\x00\x00${STRING}`), 'GET k', '"v"'],
  ['no checksum', Buffer.from(`REDIS0009${STRING}\xff\0\0\0\0\0\0\0\0`, 'latin1'), 'GET k', '"v"'],
  ["replication's end marker", Buffer.concat([fileOf(STRING), Buffer.from('5e'.repeat(20))]), 'GET k', '"v"'],
])('a file with %s loads', async (_, contents, question, answer) => {
  const { connection, run } = await load(contents);
  run();
  expect(await connection.demand(question.split(' '))).toBe(answer);
});

describe('a file is refused, and nothing changes, if', () => {
  const good = () => readFileSync(fixture('redis-8.0.rdb'));
  test.each([
    ['it is empty', () => Buffer.alloc(0), /it is empty/],
    ['it is something else', () => Buffer.from('{"k": 1}'), /not an RDB file/],
    ['it is cut short', () => good().subarray(0, 3000), /damaged/],
    ['a byte has changed', () => good().fill('?', 3000, 3001), /checksum is wrong/],
    ['it is too new', () => fileOf(STRING, 'REDIS0015'), /version 15/],
    ['a key is there twice', () => fileOf(STRING + STRING), /key appears twice/],
    ['a member is there twice', () => fileOf('\x02\x01k\x02\x01a\x01a'), /appears twice\), at the key "k"/],
    ['a length is a lie', () => fileOf('\x00\x01k\x81\x7f\xff\xff\xff\xff\xff\xff\xff'), /ends too soon/],
    ['a compressed length is a lie', () => fileOf('\x00\x01k\xc3\x02\x80\x10\0\0\0\0a'), /compressed string/],
    ['it has more databases', () => fileOf(`\xfe\x10${STRING}`), /database 16.*'databases'/],
    [
      "it has another module's type",
      () => fileOf(`${STRING}\x07\x01c${UNKNOWN_MODULE}\0`),
      /MBbloomXF, whose module this server does not have.*"c"/,
    ],
    ["it has a module's definitions", () => fileOf(`\xf7${UNKNOWN_MODULE}\x02\x02\x05\x01x\0`), /cannot represent/],
    ['a library does not compile', () => fileOf(`${STRING}\xf5\x0e#!lua name=x\n(`), /function library/],
  ])('%s', async (_, make, cause) => {
    const { connection, run } = await load(make());
    expect(run).toThrow(cause);
    expect(run).toThrow(/^redis-double: cannot load .*some\.rdb: /);
    expect(await connection.demand(['KEYS', '*'])).toBe('["before"]');
  });
});
