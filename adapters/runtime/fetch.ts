// The network as Upstash's client has it, which is `fetch`.
import { upstash } from '../../src/core';
import { builtin } from '../loader/host';
import type { Globals } from '../loader/realm';
import { connectionRefused } from '../socket-errors';
import { watchFile } from './jest-file';
import { leaveProcessToRunner, setHolding } from './keep-alive';
import { asNetworkEvent } from './scheduling';

type FetchCall = Parameters<ReturnType<typeof upstash>['answerFetch']>[0];

let isOver: (() => boolean) | undefined;

const runtime = {
  // A Jest file's code can no longer run once the file has ended.
  raise: (task: () => void): void => void ((isOver ??= watchFile())() || asNetworkEvent(task)),
  setWaiting: (request: object, isWaiting: boolean): void => setHolding(request, !leaveProcessToRunner() && isWaiting),
  refusal: connectionRefused,
};

export const answerFetch = (call: FetchCall): Promise<unknown> => upstash().answerFetch(call, runtime);

/** All that the client adds to the URL that it was given. */
const CLIENT_PATH = /(?<!\/)\/(pipeline|multi-exec|p?subscribe\/[^/]*)$/;

export function splitClientUrl(url: string): { base: string; target: string } {
  const path = CLIENT_PATH.exec(url);
  return path ? { base: url.slice(0, path.index), target: path[0] } : { base: url, target: '/' };
}

/** With no URL it uses the default server, and any token will do, so these warnings of the client's would be untrue. */
const MISSING_CREDENTIALS =
  /^\[Upstash Redis\] .*(missing or undefined|Unable to find environment|without url or token)/;

function warn(...args: unknown[]): void {
  if (typeof args[0] !== 'string' || !MISSING_CREDENTIALS.test(args[0])) console.warn(...args);
}

/** For the private copy of the client. A test's own mock of `fetch` does not reach it, and jsdom need not have one. */
export function fetchGlobals(): Globals {
  const { TextDecoder, TextEncoder } = builtin('node:util') as typeof import('node:util');
  return {
    fetch: (input: string, init: RequestInit) =>
      answerFetch({ input, init, ...splitClientUrl(input), isDirect: true, proceed: () => fetch(input, init) }),
    console: Object.create(console, { warn: { value: warn } }),
    TextDecoder,
    TextEncoder,
  };
}
