const assert = require('node:assert/strict');

const needs = 'search';
const BATCH = 1000;
const DIMENSIONS = 32;

/** Scatters whole numbers, the same way in every run. */
const mix = (n) => (Math.imul(n ^ (n >>> 15), 0x2c1b3c6d) >>> 8) ^ n;
/** Of 5,000 words, the low ones are the commonest. */
const WORDS = Array.from({ length: 10_000 }, (_, i) => `term${Math.floor(5000 ** (i / 10_000)).toString(36)}`);
const word = (n) => WORDS[mix(n) % WORDS.length];

function words(seed, count) {
  let text = word(32 * seed);
  for (let i = 1; i < count; i++) text += ` ${word(32 * seed + i)}`;
  return text;
}

function vector(seed) {
  const bytes = Buffer.allocUnsafe(4 * DIMENSIONS);
  for (let i = 0; i < DIMENSIONS; i++) bytes.writeFloatLE(mix(seed * 64 + i) % 100, 4 * i);
  return bytes;
}

const product = (i) => ({
  name: words(2 * i, 3),
  about: words(2 * i + 1, 12),
  category: `c${mix(i) % 50}`,
  price: mix(i + 1) % 10_000,
});

const SCHEMA = { name: 'TEXT', about: 'TEXT', category: 'TAG', price: { type: 'NUMERIC', SORTABLE: true } };

const filler = (schema, make) => async (client, size) => {
  await client.ft.create('shop', schema, { PREFIX: 'item:', SKIPINITIALSCAN: true });
  for (let start = 0; start < size; start += BATCH) {
    await Promise.all(Array.from({ length: BATCH }, (_, i) => client.hSet(`item:${start + i}`, make(start + i))));
  }
};

const fill = filler(SCHEMA, product);

const searching = (queryOf, options) => ({
  needs,
  calls: 500,
  fill,
  async run(client, size, i) {
    const { total, documents } = await client.ft.search('shop', queryOf(i % 500), options);
    assert.ok(total > 0 && documents.length > 0);
  },
});

const BY_CATEGORY = {
  STEPS: [
    { type: 'GROUPBY', properties: '@category', REDUCE: { type: 'AVG', property: '@price', AS: 'price' } },
    { type: 'SORTBY', BY: { BY: '@price', DIRECTION: 'DESC' } },
  ],
  TIMEOUT: 0,
};

module.exports = {
  'HSET into an index': {
    needs,
    fill,
    async run(client, size, i) {
      assert.equal(await client.hSet(`item:${size + i}`, product(size + i)), 4);
    },
  },
  'FT.SEARCH, two words': searching((i) => words(2 * i + 1, 2)),
  'FT.SEARCH, a tag': searching((i) => `@category:{c${i % 50}}`),
  'FT.SEARCH, a sorted range': searching((i) => `@price:[${19 * i} ${19 * i + 200}]`, { SORTBY: 'price' }),
  'FT.AGGREGATE, 50 groups': {
    needs,
    calls: 50,
    fill,
    async run(client) {
      assert.equal((await client.ft.aggregate('shop', '*', BY_CATEGORY)).results.length, 10);
    },
  },
  'FT.SEARCH, 10 nearest vectors': {
    needs,
    calls: 100,
    fill: filler(
      { look: { type: 'VECTOR', ALGORITHM: 'FLAT', TYPE: 'FLOAT32', DIM: DIMENSIONS, DISTANCE_METRIC: 'L2' } },
      (i) => ({ look: vector(i) }),
    ),
    async run(client, size, i) {
      const options = { PARAMS: { look: vector(i % size) }, SORTBY: 'gap', RETURN: 'gap' };
      const { documents } = await client.ft.search('shop', '*=>[KNN 10 @look $look AS gap]', options);
      assert.equal(documents[0].value.gap, '0');
    },
  },
};
