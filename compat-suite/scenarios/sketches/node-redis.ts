import { needing, nodeRedisCase } from '../../harness';
import { everyMethod } from '../../harness/methods';

const movedByChunks = (family: 'bf' | 'cf') =>
  nodeRedisCase(`a filter of ${family} that has grown moves chunk by chunk`, async ({ redis, see, session }) => {
    const binary = redis.withTypeMapping({ [session.target.nodeRedis.RESP_TYPES.BLOB_STRING]: Buffer })[family];
    const items = Array.from({ length: 100 }, (_, i) => `item${i}`);
    await redis[family].insert('from', items, { CAPACITY: 16 });
    for (let at = await binary.scanDump('from', 0); at.iterator; at = await binary.scanDump('from', at.iterator)) {
      await see('chunk', at);
      await binary.loadChunk('to', at.iterator, at.chunk);
    }
    await see('found', redis[family].mExists('to', items));
    await see('info', redis[family].info('to'));
  });

export default needing(
  ['bf'],
  [
    everyMethod('bf', [
      ['reserve', 'fixed', 0.01, 10, { NONSCALING: true }],
      ['add', 'seen', 'tea'],
      ['mAdd', 'seen', ['tea', 'milk']],
      ['insert', 'new', ['a', 'a'], { CAPACITY: 5, ERROR: 0.001, EXPANSION: 4 }],
      ['exists', 'seen', 'cake'],
      ['mExists', 'seen', ['tea', 'cake']],
      ['card', 'seen'],
      ['info', 'fixed'],
      ['scanDump', 'seen', 145],
      ['loadChunk', 'seen', 3, 'ab'],
    ]),
    everyMethod('cf', [
      ['reserve', 'seen', 100, { BUCKETSIZE: 4, MAXITERATIONS: 10, EXPANSION: 2 }],
      ['add', 'seen', 'tea'],
      ['addNX', 'seen', 'tea'],
      ['insert', 'seen', ['tea', 'milk'], { NOCREATE: true }],
      ['insertNX', 'new', ['a', 'a'], { CAPACITY: 8 }],
      ['count', 'seen', 'tea'],
      ['del', 'seen', 'milk'],
      ['exists', 'seen', 'milk'],
      ['mExists', 'seen', ['tea', 'milk']],
      ['info', 'seen'],
      ['scanDump', 'new', 9],
      ['loadChunk', 'seen', 3, 'ab'],
    ]),
    everyMethod('cms', [
      ['initByDim', 'monday', 20, 4],
      ['initByProb', 'week', 0.1, 0.1],
      ['incrBy', 'monday', { item: 'tea', incrementBy: 3 }],
      ['merge', 'week', [{ name: 'monday', weight: 5 }]],
      ['query', 'week', ['tea', 'milk']],
      ['info', 'week'],
    ]),
    everyMethod('topK', [
      ['reserve', 'top', 2, { width: 200, depth: 4, decay: 0.9 }],
      ['add', 'top', ['tea', 'milk', 'tea']],
      ['incrBy', 'top', { item: 'cake', incrementBy: 5 }],
      ['count', 'top', ['tea', 'milk']],
      ['query', 'top', ['tea', 'milk']],
      ['list', 'top'],
      ['listWithCount', 'top'],
      ['info', 'top'],
    ]),
    everyMethod('tDigest', [
      ['create', 'ms', { COMPRESSION: 50 }],
      ['min', 'ms'],
      ['add', 'ms', [1, 2, 2, 4, 8, 16, 32, 64]],
      ['merge', 'all', ['ms', 'ms'], { COMPRESSION: 200, OVERRIDE: true }],
      ['min', 'all'],
      ['max', 'all'],
      ['quantile', 'all', [0.5, 0.99]],
      ['cdf', 'all', [2, 100]],
      ['rank', 'all', [0, 4]],
      ['revRank', 'all', [0, 4]],
      ['byRank', 'all', [0, 5, 16]],
      ['byRevRank', 'all', [0, 5, 16]],
      ['trimmedMean', 'all', 0.25, 0.75],
      ['reset', 'ms'],
      ['info', 'all'],
    ]),
    movedByChunks('bf'),
    movedByChunks('cf'),
  ],
);
