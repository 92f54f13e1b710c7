import Redis from 'ioredis';

export default async function handler(_, response) {
  response.json({ visits: await new Redis(process.env.REDIS_URL).get('visits') });
}
