// No binary of this version was at hand. It is Redis 7.2, with what Valkey 8.0 has and the documentation dates to 7.2.
import { derive } from './derive';
import { itemsOf } from './newer/additions';
import { withReply } from './older/changes';
import redis72 from './redis-7.2';
import { FORK, REDIS_VERSION } from './valkey/identity';
import { map } from '../protocol/reply';

export default derive(redis72, {
  ...FORK,
  name: 'valkey-7.2',
  version: '7.2.11',
  commands: { hello: withReply((reply) => map(itemsOf(reply).with(3, REDIS_VERSION))) },
});
