// Reads a request into the commands that it asks for.
import { error } from '../../kernel/commands/errors';
import { fromBuffer, fromText } from '../../protocol/bytes';
import type { Bytes, ReplyError } from '../../protocol/reply';
import { MAX_REQUEST_BYTES, Rejection, tooLarge, type RestRequest } from './messages';
import { refusalOf } from './support';
import { parseTarget } from './target';

export type Format = 'json' | 'base64' | 'resp2';

/** A command, or the error that takes the place of its reply. */
export type Step = Bytes[] | ReplyError;

export interface Plan {
  readonly kind: 'command' | 'pipeline' | 'transaction' | 'stream';
  readonly steps: Step[];
  readonly format: Format;
}

const METHODS = ['POST', 'GET', 'PUT', 'HEAD'];
const STREAMS = ['subscribe', 'psubscribe', 'monitor'];

function formatOf({ headers }: RestRequest): Format {
  const isBase64 = headers['upstash-encoding']?.toLowerCase() === 'base64';
  const format = headers['upstash-response-format']?.toLowerCase() ?? 'json';
  if (format === 'json') return isBase64 ? 'base64' : 'json';
  if (format !== 'resp2') throw new Rejection('ERR Upstash-Response-Format must be json or resp2');
  if (isBase64) throw new Rejection('ERR Upstash-Encoding cannot be base64 when the response format is resp2');
  return format;
}

/** Any other number is spelled the same after parsing. */
const FRAGILE_NUMBER = /[,[]\s*(-0|-?\d+[.e]|-?\d{16})/i;

/** For valid JSON. */
function withNumbersQuoted(json: string): string {
  let isInString = false;
  return json.replace(/\\.|"|-?\d[\d.e+-]*/gi, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' ? token : `"${token}"`;
  });
}

/** A number keeps its spelling, as 9007199254740993 would not survive as a JavaScript number. */
function parseList(body: string | Buffer, what: string): unknown[] {
  const json = body.toString().replace(/^\uFEFF/, '');
  try {
    const list: unknown = JSON.parse(json);
    const isExact = !FRAGILE_NUMBER.test(json) || JSON.stringify(list) === json;
    if (Array.isArray(list)) return isExact ? list : JSON.parse(withNumbersQuoted(json));
  } catch {
    // It gets the same answer as JSON that is no array.
  }
  throw new Rejection(`ERR failed to parse ${what}: the body must be a JSON array`);
}

function toStep(words: unknown[]): Step {
  if (words.length === 0) return error('empty command');
  const args: Bytes[] = [];
  for (const word of words) {
    if (word === null) return error('null args are not supported');
    if (typeof word === 'object') return error(`unsupported arg type: "${Array.isArray(word) ? '[' : '{'}"`);
    args.push(typeof word === 'string' ? fromText(word) : `${word}`);
  }
  return refusalOf(args) ?? args;
}

function parseBatch(body: string | Buffer, what: string): Step[] {
  const rows = parseList(body, `${what} command`);
  if (rows.length === 0) throw new Rejection(`ERR empty ${what} request`);
  if (!rows.every(Array.isArray)) throw new Rejection(`ERR failed to parse ${what} command: each must be a JSON array`);
  return rows.map(toStep);
}

/** Throws a Rejection. */
export function planOf(request: RestRequest): Plan {
  const { method, body } = request;
  if (!METHODS.includes(method)) throw new Rejection('ERR method not allowed: use GET, POST, PUT or HEAD', 405);
  if (Buffer.byteLength(body) > MAX_REQUEST_BYTES) throw tooLarge();
  const format = formatOf(request);
  const { path, query } = parseTarget(request.target);
  if (path.length === 0) return { kind: 'command', steps: [toStep(parseList(body, 'command'))], format };

  const name = path[0].toLowerCase();
  if (name === 'pipeline') return { kind: 'pipeline', steps: parseBatch(body, 'pipeline'), format };
  if (name === 'multi-exec')
    return {
      kind: 'transaction',
      steps: parseBatch(body, 'transaction'),
      format: format === 'resp2' ? 'json' : format,
    };
  if (STREAMS.includes(name)) return { kind: 'stream', steps: [path], format: 'json' };

  const value = body.length === 0 ? [] : [typeof body === 'string' ? fromText(body) : fromBuffer(body)];
  const args = [...path, ...value, ...query];
  return { kind: 'command', steps: [refusalOf(args) ?? args], format };
}
