import { FluentRedisVectorStore, Num, RedisVectorStore, Tag } from '@langchain/redis';
import { createClient } from 'redis4';
import { see, url } from './program.mjs';

// A stand-in for a model: how often a text has each of three words.
const embed = (text) => ['tea', 'boat', 'cat'].map((word) => text.split(word).length - 0.9);
const embeddings = { embedQuery: async (text) => embed(text), embedDocuments: async (texts) => texts.map(embed) };

const redisClient = await createClient({ url }).connect();
const store = new RedisVectorStore(embeddings, { redisClient, indexName: 'notes' });
await store.addDocuments([
  { pageContent: 'green tea and black tea', metadata: { topic: 'drinks', year: 2020 } },
  { pageContent: 'a boat for a cat', metadata: { topic: 'travel', year: 2024 } },
]);
const [nearest] = await store.similaritySearch('a cup of tea', 1);

see('the nearest', nearest);
const rounded = (results) => results.map(([{ pageContent }, distance]) => [pageContent, distance.toFixed(4)]);
see('with distances', rounded(await store.similaritySearchWithScore('a cat', 5)));
see('through a retriever', await store.asRetriever(1).invoke('a boat'));
await store.delete({ deleteAll: true });
see('deleted', await redisClient.dbSize());

const customSchema = [
  { name: 'topic', type: 'tag' },
  { name: 'year', type: 'numeric' },
];
const fluent = new FluentRedisVectorStore(embeddings, { redisClient, indexName: 'fluent', customSchema });
await fluent.addDocuments([
  { pageContent: 'tea on a boat', metadata: { topic: 'travel', year: 2019 } },
  { pageContent: 'a cat on a boat', metadata: { topic: 'travel', year: 2024 } },
  { pageContent: 'tea', metadata: { topic: 'drinks', year: 2024 } },
]);
const recentTravel = Tag('topic').eq('travel').and(Num('year').gte(2020));
see('with a typed filter', await fluent.similaritySearch('tea', 3, recentTravel));
see('with a negated filter', rounded(await fluent.similaritySearchWithScore('tea', 3, Tag('topic').ne('drinks'))));
await redisClient.quit();
