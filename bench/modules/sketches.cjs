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
  'CF.ADD and CF.EXISTS': {
    needs,
    fill: (client, size) => inBatches(size, item, (items) => client.cf.insert('seen', items, { CAPACITY: size })),
    async run(client, size, i) {
      assert.ok(
        await (i % 2 ? client.cf.exists('seen', item(scatter(i, size))) : client.cf.add('seen', item(size + i))),
      );
    },
  },
  'CMS.INCRBY and CMS.QUERY': {
    needs,
    async fill(client, size) {
      await client.cms.initByProb('hits', 0.001, 0.01);
      await inBatches(
        size,
        (i) => ({ item: item(i), incrementBy: 1 }),
        (items) => client.cms.incrBy('hits', items),
      );
    },
    async run(client, size, i) {
      const name = item(scatter(i, size));
      const [count] = await (i % 2
        ? client.cms.query('hits', name)
        : client.cms.incrBy('hits', { item: name, incrementBy: 1 }));
      assert.ok(count > 0);
    },
  },
  'TOPK.ADD and TOPK.LIST of 10': {
    needs,
    async fill(client, size) {
      await client.topK.reserve('top', 10, { width: 2000, depth: 7, decay: 0.925 });
      await inBatches(size, item, (items) => client.topK.add('top', items));
    },
    async run(client, size, i) {
      if (i % 2) assert.equal((await client.topK.list('top')).length, 10);
      else await client.topK.add('top', item(scatter(i, size)));
    },
  },
  'TDIGEST.ADD and TDIGEST.QUANTILE': {
    needs,
    async fill(client, size) {
      await client.tDigest.create('ms');
      await inBatches(
        size,
        (i) => scatter(i, size),
        (values) => client.tDigest.add('ms', values),
      );
    },
    async run(client, size, i) {
      if (i % 2) assert.ok((await client.tDigest.quantile('ms', [0.99]))[0] > 0.9 * size);
      else await client.tDigest.add('ms', [scatter(i, size)]);
    },
  },
};
