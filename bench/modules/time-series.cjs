const assert = require('node:assert/strict');

const BATCH = 1000;
const SERIES = 100;
const needs = 'timeseries';
const valueAt = (i) => 20 + (i % 41) / 4;
const startOf = (i, size) => 100 * ((i * 7919) % (size / 100));

async function addAll(client, size, sampleAt) {
  for (let start = 0; start < size; start += BATCH)
    await client.ts.mAdd(Array.from({ length: BATCH }, (_, i) => sampleAt(start + i)));
}

async function fill(client, size) {
  await client.ts.create('oven');
  await addAll(client, size, (i) => ({ key: 'oven', timestamp: i, value: valueAt(i) }));
}

module.exports = {
  'TS.ADD and TS.GET': {
    needs,
    fill,
    async run(client, size, i) {
      if (i % 2) assert.equal((await client.ts.get('oven')).timestamp, size + i - 1);
      else await client.ts.add('oven', size + i, valueAt(i));
    },
  },
  'TS.RANGE of 100 samples in 10 buckets': {
    needs,
    fill,
    async run(client, size, i) {
      const options = { AGGREGATION: { type: 'AVG', timeBucket: 10 } };
      assert.equal((await client.ts.range('oven', startOf(i, size), startOf(i, size) + 99, options)).length, 10);
    },
  },
  'TS.RANGE of 100 samples': {
    needs,
    fill,
    async run(client, size, i) {
      assert.equal((await client.ts.range('oven', startOf(i, size), startOf(i, size) + 99)).length, 100);
    },
  },
  'TS.MGET of 5 series in 100': {
    needs,
    async fill(client, size) {
      for (let i = 0; i < SERIES; i++) await client.ts.create(`oven:${i}`, { LABELS: { room: `${i % 20}` } });
      await addAll(client, size, (i) => ({ key: `oven:${i % SERIES}`, timestamp: i, value: valueAt(i) }));
    },
    async run(client, size, i) {
      assert.equal(Object.keys(await client.ts.mGet(`room=${i % 20}`)).length, 5);
    },
  },
};
