// What passes between Upstash's REST protocol and whatever carries it: memory, HTTP, or the link to another process.

/** Upstash's own limit, on its free and pay-as-you-go plans. */
export const MAX_REQUEST_BYTES = 10 * 1024 * 1024;

export interface RestRequest {
  readonly method: string;
  /** The path and the query, still percent-encoded. */
  readonly target: string;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly body: string | Buffer;
}

export interface RestResponse {
  readonly kind: 'response';
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  /** Undefined for a stream, whose text follows as `data`. */
  readonly body?: string | Buffer;
}

/** `refused` is a server that is stopped, and `dropped` a connection that it has closed. */
export type RestEvent =
  RestResponse | { readonly kind: 'data'; readonly text: string } | { readonly kind: 'refused' | 'dropped' };

export type Listen = (event: RestEvent) => void;

/** Gives up a request, after which it has no more events. */
export type Cancel = () => void;

export const isLast = (event: RestEvent): boolean =>
  event.kind === 'response' ? event.body !== undefined : event.kind !== 'data';

/** Turns a whole request away. */
export class Rejection extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

export const tooLarge = (): Rejection =>
  new Rejection(`ERR max request size exceeded. Limit: ${MAX_REQUEST_BYTES} bytes`);

export const unauthorized = (): Rejection => new Rejection('WRONGPASS invalid or missing auth token', 401);
