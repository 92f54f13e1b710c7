import { onTestFinished } from 'vitest';
import { listen } from '../../src/transports/tcp';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';
import { connectTo } from './stand-alone';

/** A server in this process, on a free loopback port until the test ends. */
export async function startListening(profile = REDIS_8_0) {
  const server = new Server(profile);
  const { port, close } = await listen(server, { port: 0 });
  onTestFinished(close);
  return { server, port, connection: await connectTo(port) };
}
