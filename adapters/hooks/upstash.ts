// Tells the core which server an Upstash client talks to. Its class does not show, as it is often behind a Proxy.
import { DEFAULT_PORT, parseAddress, recognizeClients } from '../../src/core';
import type { Hooks } from './wrap';

interface Client {
  /** What makes its requests. */
  client?: { baseUrl?: unknown; request?: unknown };
}

export function locateUpstashClients(isRedirected: (requester: object) => boolean): void {
  recognizeClients(({ client }: Client) =>
    typeof client?.baseUrl === 'string' && client.request && isRedirected(client)
      ? { address: parseAddress(client.baseUrl || DEFAULT_PORT) }
      : undefined,
  );
}

const ANY_DATABASE = { url: 'https://any.invalid', token: 'any' };

/** The class that makes the requests is not exported, so a new client has to show it. */
const hook = ({ Redis }: { Redis: new (options: object) => Client }): void =>
  locateUpstashClients((requester) => requester.constructor === new Redis(ANY_DATABASE).client?.constructor);

/** The early releases have their files in a folder. */
export const upstashHooks: Hooks = Object.fromEntries(
  ['nodejs.js', 'cloudflare.js', 'script/platforms/nodejs.js', 'script/platforms/cloudflare.js'].map((file) => [
    file,
    hook,
  ]),
);
