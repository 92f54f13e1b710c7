import type { Bytes } from '../../protocol/reply';

/** Unlike `decodeURIComponent`, it takes bytes that are not UTF-8. */
const decode = (text: string): Bytes =>
  text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));

/** The words in a request's path and query. */
export interface Target {
  readonly path: Bytes[];
  /** `?EX=100&NX` gives EX, 100 and NX. */
  readonly query: Bytes[];
  readonly token?: Bytes;
}

export function parseTarget(target: string): Target {
  const mark = target.indexOf('?');
  const pathname = target.slice(1, mark < 0 ? undefined : mark);
  const query: Bytes[] = [];
  let token: Bytes | undefined;
  for (const field of mark < 0 ? [] : target.slice(mark + 1).split('&')) {
    const [name, ...rest] = field.split('=');
    const value = rest.join('=');
    // A token is base64, in which a plus is no space.
    if (name === '_token') token = decode(value);
    else for (const word of [name, value]) if (word !== '') query.push(decode(word.replaceAll('+', ' ')));
  }
  return { path: pathname === '' ? [] : pathname.split('/').map(decode), query, token };
}
