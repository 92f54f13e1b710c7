// A small game back end, run through both clients. In production, import 'ioredis' and 'redis' instead.
import Redis from 'redis-double/ioredis';
import { createClient } from 'redis-double/redis';

const SCORES = { ada: 120, bo: 340, cy: 275 };
const CAFES = [
  { member: 'Harbour Cafe', longitude: 13.361389, latitude: 38.115556 },
  { member: 'Market Cafe', longitude: 13.3686, latitude: 38.1172 },
  { member: 'Airport Cafe', longitude: 13.1047, latitude: 38.1824 },
];
const HERE = { longitude: 13.362, latitude: 38.116 };
const VISITS = Array.from({ length: 5000 }, (_, visit) => `visitor:${visit % 1000}`);
const LIMIT = 3;

async function withIoredis() {
  const redis = new Redis('redis://ioredis.example:6379');

  for (const [player, score] of Object.entries(SCORES)) await redis.zincrby('scores', score, player);
  const leaders = await redis.zrevrange('scores', 0, 1);

  const allowed = [];
  for (let request = 0; request < 5; request++) {
    const [[, count]] = await redis.multi().incr('limit:ada').expire('limit:ada', 60, 'NX').exec();
    allowed.push(count <= LIMIT);
  }

  for (const { member, longitude, latitude } of CAFES) await redis.geoadd('cafes', longitude, latitude, member);
  const nearby = await redis.geosearch(
    'cafes',
    'FROMLONLAT',
    HERE.longitude,
    HERE.latitude,
    'BYRADIUS',
    2,
    'km',
    'ASC',
  );

  await redis.pfadd('visitors', VISITS);
  const visitors = await redis.pfcount('visitors');

  await redis.quit();
  return { leaders, allowed, nearby, visitors };
}

async function withNodeRedis() {
  const redis = await createClient({ url: 'redis://node-redis.example:6379' }).connect();

  for (const [player, score] of Object.entries(SCORES)) await redis.zIncrBy('scores', score, player);
  const leaders = await redis.zRange('scores', 0, 1, { REV: true });

  const allowed = [];
  for (let request = 0; request < 5; request++) {
    const [count] = await redis.multi().incr('limit:ada').expire('limit:ada', 60, 'NX').exec();
    allowed.push(count <= LIMIT);
  }

  await redis.geoAdd('cafes', CAFES);
  const nearby = await redis.geoSearch('cafes', HERE, { radius: 2, unit: 'km' }, { SORT: 'ASC' });

  await redis.pfAdd('visitors', VISITS);
  const visitors = await redis.pfCount('visitors');

  await redis.close();
  return { leaders, allowed, nearby, visitors };
}

function print(client, { leaders, allowed, nearby, visitors }) {
  console.log(`${client}
  leaderboard      ${leaders.join(', ')}
  rate limiter     ${allowed.map((ok) => (ok ? 'allowed' : 'refused')).join(', ')}
  nearby search    ${nearby.join(', ')}
  unique visitors  about ${visitors} in ${VISITS.length} visits`);
}

print('ioredis', await withIoredis());
print('redis', await withNodeRedis());
