const assert = require('node:assert/strict');

const needs = 'vectorset';
const DIMENSIONS = 64;
const BATCH = 1000;
const scatter = (i, size) => (i * 7919) % size;
const components = Array.from({ length: 110_000 }, (_, i) => (Math.sin(i + 1) * 1e4) % 1);
const vector = (i) => components.slice(i, i + DIMENSIONS);

async function fill(client, size) {
  // With its usual effort, a real server would take minutes over the large set.
  const EF = size > BATCH ? 20 : undefined;
  const add = (i) => client.vAdd('items', vector(i), `item:${i}`, { EF, SETATTR: { year: 2000 + (i % 20) } });
  for (let start = 0; start < size; start += BATCH) {
    await Promise.all(Array.from({ length: BATCH }, (_, i) => add(start + i)));
  }
}

const search = (options) => ({
  needs,
  fill,
  sizes: [1000],
  async run(client, size, i) {
    assert.equal((await client.vSim('items', `item:${scatter(i, size)}`, options)).length, 10);
  },
});

module.exports = {
  'VADD and VEMB': {
    needs,
    largeRounds: 1,
    fill,
    async run(client, size, i) {
      if (i % 2) assert.equal((await client.vEmb('items', `item:${scatter(i, size)}`)).length, DIMENSIONS);
      else assert.ok(await client.vAdd('items', vector(size + i), `item:${size + i}`));
    },
  },
  VSIM: search(),
  'VSIM with FILTER': search({ FILTER: '.year >= 2015' }),
};
