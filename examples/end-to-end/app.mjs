// An ordinary application, which knows nothing of redis-double.
import { createServer } from 'node:http';
import Redis from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);

const server = createServer(async (request, response) => {
  const session = new URL(request.url, 'http://localhost').searchParams.get('session');
  try {
    const name = await redis.get(`session:${session}`);
    response.writeHead(name ? 200 : 401).end(name ? `Hello, ${name}` : 'Please log in');
  } catch {
    response.writeHead(503).end('Please try again');
  }
});

server.listen(process.env.PORT, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
