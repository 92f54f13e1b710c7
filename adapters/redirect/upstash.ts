// Upstash's client may be an ES module, or part of a bundle, and no loader can replace those. So register looks at each
// call of `fetch`, and takes the ones that are meant for an Upstash database.
import { DEFAULT_PORT, passesThroughOverHttp } from '../../src/core';
import { locateUpstashClients } from '../hooks/upstash';
import { answerFetch, splitClientUrl } from '../runtime/fetch';
import type { Intercept } from './intercept';

const UPSTASH_HOST = /(^|\.)(upstash\.(io|com)|kv\.vercel-storage\.com)\.?$/i;
/** QStash, Vector, Search, Kafka and the management API. */
const OTHER_SERVICE = /(^qstash(-[\w-]+)?|-(vector|search|kafka))\.upstash\.io\.?$|upstash\.com\.?$/i;
const URL_VARIABLES = ['UPSTASH_REDIS_REST_URL', 'KV_REST_API_URL'];
const ORIGIN = /^\s*https?:\/\/(?:[^/?#]*@)?([^/?#:\s]*)(?::(\d+))?/i;

/** Throws for a host of Upstash's, unless it is passed through. */
export function assertNotUpstash(host: string, port: number): void {
  if (!UPSTASH_HOST.test(host) || passesThroughOverHttp({ host, port: port === 443 ? DEFAULT_PORT : port })) return;
  throw new Error(
    `redis-double/register stopped a request on its way to ${host}. It stands in for Upstash Redis only, and only ` +
      `through the global fetch. To reach the real host, call passthrough('https://${host}').`,
  );
}

/** The client sets these two options even when they are undefined, which nothing else does. */
const isClientsInit = (init: RequestInit | undefined): boolean =>
  typeof init?.body === 'string' && 'backend' in init && 'agent' in init;

/** For a call that a wrapper of `fetch`, such as MSW's, has turned into a Request. */
const hasClientsHeaders = ({ headers }: Request): boolean =>
  headers?.has?.('upstash-sync-token') || !!headers?.get?.('upstash-telemetry-sdk')?.startsWith('@upstash/redis');

/** The URL of the database that a request is for, if it is for one. */
function databaseOf(url: string, input: unknown): string | undefined {
  if (typeof input === 'object' && input && hasClientsHeaders(input as Request)) return splitClientUrl(url).base;
  const [origin, host = '', port = '443'] = ORIGIN.exec(url) ?? [];
  if (OTHER_SERVICE.test(host)) return void assertNotUpstash(host, Number(port));
  if (UPSTASH_HOST.test(host)) return origin;
  return URL_VARIABLES.map((name) => process.env[name]?.replace(/\/$/, '')).find(
    (base) => base && origin && url.startsWith(base) && /^([/?]|$)/.test(url.slice(base.length)),
  );
}

export function redirectFetch(intercept: Intercept): void {
  if (typeof globalThis.fetch !== 'function') return;
  intercept(globalThis, 'fetch', (args, next) => {
    const [input, init] = args as [string | URL | Request, RequestInit | undefined];
    const proceed = (): unknown => next(args);
    const url = String((input as Request | undefined)?.url ?? input);
    if (isClientsInit(init))
      return answerFetch({ input, init, ...splitClientUrl(url), isDirect: globalThis.fetch === ours, proceed });
    let base: string | undefined;
    try {
      base = databaseOf(url, input);
    } catch (error) {
      return Promise.reject(error);
    }
    if (base === undefined) return proceed();
    return answerFetch({ input, init, base, target: url.slice(base.length), isDirect: false, proceed });
  });
  const ours = globalThis.fetch;
  locateUpstashClients(() => true);
}
