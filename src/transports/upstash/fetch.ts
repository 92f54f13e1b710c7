// Answers a call of `fetch` from the servers in memory.
import { DEFAULT_PORT, parseAddress, type Address } from '../../network/address';
import { passesThroughOverHttp } from '../../network/passthrough';
import { ancestorPortAt } from '../home';
import type { EventQueue } from './event-queue';
import type { RestRequest } from './messages';
import { send, type Fetched, type Runtime } from './send';

export interface FetchCall {
  readonly input: string | URL | Request;
  readonly init?: RequestInit;
  /** The URL of the database, which is empty for a client that was given none. */
  readonly base: string;
  /** The rest of the request's URL. */
  readonly target: string;
  /** Whether Upstash's client made the call and takes its result, with nothing in between. */
  readonly isDirect: boolean;
  /** Makes the call for real. */
  proceed(): unknown;
}

let latest: { base: string; address: Address } | undefined;

/** Undefined for one that is really dialled. */
function addressOf(base: string): Address | undefined {
  if (latest?.base !== base) latest = { base, address: parseAddress(base || DEFAULT_PORT) };
  const { address } = latest;
  return passesThroughOverHttp(address) || ancestorPortAt(address) ? undefined : address;
}

/** The part of a Response that the client uses. A real one takes tens of milliseconds to load, and stalls under fake timers. */
function forClient({ status, headers, body, queue }: Fetched, signal?: AbortSignal | null): object {
  const read = (from: EventQueue): Promise<object> =>
    from.read().then(
      (value) => ({ value, done: false }),
      // Under Jest the client does not recognise its own AbortError, and would print it.
      (error: unknown) => (signal?.aborted ? { done: true } : Promise.reject(error)),
    );
  return {
    ok: status === 200,
    status,
    headers: { get: (name: string) => headers[name.toLowerCase()] ?? null },
    text: async () => `${body}`,
    json: async () => JSON.parse(`${body}`) as unknown,
    body: queue && { getReader: () => ({ read: () => read(queue), cancel: async () => queue.cancel() }) },
  };
}

function toResponse({ status, headers, body, queue }: Fetched, method: string): Response {
  if (method === 'HEAD') queue?.cancel();
  const stream =
    queue &&
    new ReadableStream<Buffer>(
      { pull: async (controller) => controller.enqueue(await queue.read()), cancel: queue.cancel },
      { highWaterMark: 0 },
    );
  return new Response(method === 'HEAD' ? null : (stream ?? body), { status, headers });
}

function lowerCased(fields: Record<string, string>): RestRequest['headers'] {
  const headers: Record<string, string> = {};
  for (const name in fields) headers[name.toLowerCase()] = fields[name];
  return headers;
}

async function answerAnyone(address: Address, { input, init, target }: FetchCall, runtime: Runtime): Promise<Response> {
  // A Request refuses a URL with no host, which is what a client has that was given no URL.
  const request = new Request(typeof input === 'string' ? `http://localhost${target}` : input, init);
  const { method, signal } = request;
  const body = typeof init?.body === 'string' ? init.body : Buffer.from(await request.arrayBuffer());
  const encoded = new URL(`http://localhost${target}`);
  const sent = {
    method,
    target: encoded.pathname + encoded.search,
    headers: Object.fromEntries(request.headers),
    body,
  };
  // A Request's signal follows the caller's only while the Request is alive.
  return toResponse(await send(address, sent, init?.signal ?? signal, runtime), method);
}

export async function answerFetch(call: FetchCall, runtime: Runtime): Promise<unknown> {
  const address = addressOf(call.base);
  if (!address) return call.proceed();
  if (!call.isDirect) return answerAnyone(address, call, runtime);
  const { method = 'GET', headers, body, signal } = call.init as RequestInit;
  const request = {
    method,
    target: call.target,
    headers: lowerCased(headers as Record<string, string>),
    body: `${body ?? ''}`,
  };
  return forClient(await send(address, request, signal, runtime), signal);
}
