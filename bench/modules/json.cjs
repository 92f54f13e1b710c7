const assert = require('node:assert/strict');

const needs = 'ReJSON';
const scatter = (i, size) => (i * 7919) % size;
const user = (id) => ({ id, name: `User ${id}`, score: id / 8, tags: ['new', 'free'] });
const fill = (client, size) =>
  client.json.set('doc', '$', { users: Array.from({ length: size }, (_, id) => user(id)) });

module.exports = {
  'JSON.SET and JSON.GET of one element': {
    needs,
    fill,
    async run(client, size, i) {
      const id = scatter(i, size);
      if (i % 2) assert.equal((await client.json.get('doc', { path: `$.users[${id}]` }))[0].id, id);
      else await client.json.set('doc', `$.users[${id}]`, user(id));
    },
  },
  'JSON.GET with a filter': {
    needs,
    fill,
    calls: 100,
    async run(client, size, i) {
      const id = scatter(i, size);
      assert.deepEqual(await client.json.get('doc', { path: `$.users[?(@.id==${id})].name` }), [`User ${id}`]);
    },
  },
  'JSON.SET and JSON.GET of the whole document': {
    needs,
    fill,
    calls: 20,
    async run(client, size, i) {
      if (i % 2) assert.equal((await client.json.get('doc')).users.length, size);
      else await fill(client, size);
    },
  },
};
