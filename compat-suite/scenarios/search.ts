import { program } from '../harness';
import { needing } from '../harness/scenario';

export default needing(
  ['search', 'json'],
  [
    program("node-redis's client.ft", 'node-redis-search.mjs'),
    program('redis-om', 'redis-om.mjs'),
    program("LangChain's vector store", 'langchain.mjs'),
  ],
);
