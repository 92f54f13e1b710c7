const assert = require('node:assert/strict');

const BATCH = 1000;
const needs = 'bf';
const item = (i) => `item:${i}`;
const scatter = (i, size) => (i * 7919) % size;

async function inBatches(size, element, send) {
  for (let start = 0; start < size; start += BATCH)
    await send(Array.from({ length: BATCH }, (_, i) => element(start + i)));
}

module.exports = {
  'BF.ADD and BF.EXISTS': {
    needs,
    async fill(client, size) {
      await client.bf.reserve('seen', 0.001, size);
      await inBatches(size, item, (items) => client.bf.mAdd('seen', items));
    },
    async run(client, size, i) {
      if (i % 2) assert.ok(await client.bf.exists('seen', item(scatter(i, size))));
      else await client.bf.add('seen', item(size + i));
    },
  },
};
