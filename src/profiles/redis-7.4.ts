import { derive } from './derive';
import { REDIS_8_0 } from './redis-8.0';

export default derive(REDIS_8_0, {
  name: 'redis-7.4',
  version: '7.4.7',
  bundled: [],
  info: { 'threads keysizes': null },
});
