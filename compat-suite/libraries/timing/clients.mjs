// Every supported version of both clients, behind one face.
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { url } from '../program.mjs';

const require = createRequire(import.meta.url);

export const CLIENTS = ['ioredis4', 'ioredis5', 'ioredis', 'iovalkey', 'redis3', 'redis4', 'redis5', 'redis'];

const ignore = () => {};
const lowerCased = (commands) => commands.map(([name, ...args]) => [name.toLowerCase(), ...args]);

function ioredis(Redis) {
  const client = new Redis(url).on('error', ignore);
  return {
    send: (...args) => client.call(...args),
    multi: (commands) => client.multi(lowerCased(commands)).exec(),
    subscribe: (channel, listener) => client.on('message', listener).subscribe(channel),
    close: () => client.disconnect(),
  };
}

function callbackRedis({ createClient }) {
  const client = createClient({ url }).on('error', ignore);
  const send = (name, ...args) => promisify(client.send_command).call(client, name.toLowerCase(), args);
  return {
    send,
    multi: (commands) => new Promise((resolve) => client.multi(lowerCased(commands)).exec(resolve)),
    subscribe: (channel, listener) => new Promise((done) => client.on('message', listener).subscribe(channel, done)),
    close: () => client.end(true),
  };
}

/** A duplicate is much quicker to make than a new client. */
const templates = new Map();

async function nodeRedis({ createClient }) {
  if (!templates.has(createClient)) templates.set(createClient, createClient({ url }));
  const client = templates.get(createClient).duplicate().on('error', ignore);
  await client.connect();
  return {
    send: (...args) => client.sendCommand(args),
    multi: (commands) => commands.reduce((multi, command) => multi.addCommand(command), client.multi()).exec(),
    subscribe: (channel, listener) => client.subscribe(channel, listener),
    close: () => client.isOpen && (client.destroy ? client.destroy() : client.disconnect()),
  };
}

export async function open(name) {
  const drive = name.startsWith('io') ? ioredis : name === 'redis3' ? callbackRedis : nodeRedis;
  const client = await drive(require(name));
  await client.send('PING');
  return client;
}
