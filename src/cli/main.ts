import { parseArgs } from 'node:util';
import { listen } from '../io/tcp';
import { Server } from '../server/server';

const { values } = parseArgs({ options: { port: { type: 'string', default: '6379' } } });
void listen(new Server(), { port: Number(values.port) }).then(({ host, port }) =>
  console.log(`redis://${host}:${port}`),
);
