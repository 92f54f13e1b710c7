// Calls every method of `client.ft` that Redis 8.0 serves, in both protocols.
import assert from 'node:assert/strict';
import { createClient } from 'redis';
import { see, url } from './program.mjs';

const NEWER_THAN_8_0 = ['aliasList', 'hybrid'];

const vector = (...numbers) => Buffer.from(Float32Array.from(numbers).buffer);
const sorted = (items) => [...items].sort();

const schema = {
  name: { type: 'TEXT', WEIGHT: 2 },
  tags: { type: 'TAG', SORTABLE: true },
  price: { type: 'NUMERIC', SORTABLE: true },
  look: { type: 'VECTOR', ALGORITHM: 'HNSW', TYPE: 'FLOAT32', DIM: 2, DISTANCE_METRIC: 'L2' },
};
const byTag = {
  STEPS: [
    { type: 'GROUPBY', properties: '@tags', REDUCE: { type: 'SUM', property: '@price', AS: 'total' } },
    { type: 'SORTBY', BY: { BY: '@total', DIRECTION: 'DESC' } },
  ],
};
const nearest = { PARAMS: { look: vector(1, 1) }, SORTBY: 'gap', RETURN: ['name', 'gap'] };

for (const RESP of [2, 3]) {
  const client = await createClient({ url, RESP }).connect();
  const called = new Set();
  /** `keep` picks what does not depend on the machine or on a random order. */
  async function call(method, args, keep = (result) => result) {
    called.add(method);
    const result = await client.ft[method](...args);
    see(`RESP${RESP} ${method}`, keep(result));
    return result;
  }

  await client.flushAll();
  await call('create', ['shop', schema, { ON: 'HASH', PREFIX: 'item:', SKIPINITIALSCAN: true }]);
  await client.hSet('item:1', { name: 'Copper kettle', tags: 'kitchen', price: 45, look: vector(0, 1) });
  await client.hSet('item:2', { name: 'Camping kettles', tags: 'outdoor', price: 20, look: vector(3, 1) });
  await client.hSet('item:3', { name: 'Oak spoon', tags: 'kitchen', price: 4.5, look: vector(5, 5) });

  await call('search', ['shop', 'kettle', { RETURN: ['name', 'price'], HIGHLIGHT: { FIELDS: 'name' } }]);
  await call('search', ['shop', '*=>[KNN 2 @look $look AS gap]', nearest]);
  await call('searchNoContent', ['shop', '@price:[10 +inf]', { SORTBY: { BY: 'price', DIRECTION: 'DESC' } }]);
  await call('aggregate', ['shop', '*', byTag]);
  const withoutId = ({ cursor, ...page }) => ({ ...page, isDone: Number(cursor) === 0 });
  const { cursor } = await call('aggregateWithCursor', ['shop', '*', { LOAD: '@price', COUNT: 1 }], withoutId);
  await call('cursorRead', ['shop', cursor], withoutId);
  await call('cursorDel', ['shop', cursor]);
  await call('explain', ['shop', 'kettles -@tags:{outdoor}']);
  await call('explainCli', ['shop', 'oak | copper']);
  await call('profileSearch', ['shop', 'spoon', { RETURN: 'name' }], ({ results, profile }) => [results, !!profile]);
  await call('profileAggregate', ['shop', '*', byTag], ({ results, profile }) => [results, !!profile]);
  await call('tagVals', ['shop', 'tags'], sorted);
  await call('info', ['shop'], (info) => [Object.keys(info), info.index_definition, info.attributes, info.num_docs]);

  await call('dictAdd', ['words', ['kettle', 'teapot']]);
  await call('spellCheck', ['shop', 'spon teapod', { TERMS: { mode: 'INCLUDE', dictionary: 'words' } }]);
  await call('dictDel', ['words', 'kettle']);
  await call('dictDump', ['words']);
  await call('synUpdate', ['shop', 'pots', 'kettle', { SKIPINITIALSCAN: true }]);
  await call('synDump', ['shop']);

  await call('sugAdd', ['typed', 'kettle', 2, { PAYLOAD: 'item:1' }]);
  await call('sugAdd', ['typed', 'ketchup', 1]);
  for (const method of ['sugGet', 'sugGetWithScores', 'sugGetWithPayloads', 'sugGetWithScoresWithPayloads']) {
    await call(method, ['typed', 'ket']);
  }
  await call('sugDel', ['typed', 'ketchup']);
  await call('sugLen', ['typed']);

  await call('configSet', ['MINPREFIX', '2']);
  await call('configGet', ['MINPREFIX']);
  await call('aliasAdd', ['store', 'shop']);
  await call('aliasUpdate', ['store', 'shop']);
  await call('aliasDel', ['store']);
  await call('alter', ['shop', { colour: 'TAG' }]);
  await call('_list', []);
  await call('dropIndex', ['shop']);

  const methods = Object.keys(Object.getPrototypeOf(client.ft)).concat(Object.keys(client.ft));
  const served = methods.filter((name) => /^_?[a-z]/.test(name) && name !== '_self' && !NEWER_THAN_8_0.includes(name));
  assert.deepEqual(sorted(called), sorted(served));
  client.destroy();
}
