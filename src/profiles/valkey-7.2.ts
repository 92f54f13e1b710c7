import { COUNTING } from '../types/stream/progress';
import { derive } from './derive';
import { withoutRegardToTrimming } from './older/counting';
import redis72 from './redis-7.2';
import { FORK } from './valkey/identity';

export default derive(redis72, {
  ...FORK,
  name: 'valkey-7.2',
  version: '7.2.7',
  behaviours: [...FORK.behaviours, COUNTING.becomes(withoutRegardToTrimming)],
});
