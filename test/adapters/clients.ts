import { promisify } from 'node:util';
import { loadClient } from '../../adapters/client';

export const load = (name: string): any => loadClient(name);

export interface Driver {
  client: any;
  send(...args: string[]): Promise<unknown>;
}

/** Connects any version of either client. Commands may be sent to node-redis only once this has resolved. */
export async function connect(name: string, url: string): Promise<Driver> {
  const library = load(name);
  const client = name.startsWith('io') ? new library(url) : library.createClient({ url });
  client.on('error', () => {});
  let send: Driver['send'] = (...args) => client.call(...args);
  if (name === 'redis3') send = (command, ...args) => promisify(client.send_command).call(client, command, args);
  else if (name.startsWith('redis')) {
    send = (...args) => client.sendCommand(args);
    await client.connect();
  }
  await send('PING');
  return { client, send };
}

export const CLIENTS = ['ioredis5', 'ioredis', 'redis3', 'redis4', 'redis5', 'redis'];

/** Unlike `events.once`, this is not rejected by an 'error' event. */
export const next = (emitter: any, event: string) => new Promise<any>((resolve) => emitter.once(event, resolve));
