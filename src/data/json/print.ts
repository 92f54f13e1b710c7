import type { Bytes } from '../../protocol/reply';
import { isArray, isContainer, isString, type Json } from './value';

/** What JSON.GET puts before each level, after each element, and after each colon. */
export interface Layout {
  indent: Bytes;
  newline: Bytes;
  space: Bytes;
}

export const COMPACT: Readonly<Layout> = { indent: '', newline: '', space: '' };

// Bytes above 127 pass through stringify unchanged, so it quotes UTF-8 correctly.
const quote = JSON.stringify;
const { abs } = Math;

export function printJson(value: Json, layout: Readonly<Layout> = COMPACT): Bytes {
  return print(value, layout, layout.newline);
}

function print(value: Json, layout: Readonly<Layout>, lineStart: Bytes): Bytes {
  if (isString(value)) return quote(value);
  if (!isContainer(value)) return typeof value === 'number' ? printFloat(value) : `${value}`;
  const inner = lineStart + layout.indent;
  let body = '';
  if (isArray(value)) {
    for (const item of value) body += (body ? ',' : '') + inner + print(item, layout, inner);
    return body ? `[${body}${lineStart}]` : '[]';
  }
  value.forEach((member, name) => {
    body += `${body ? ',' : ''}${inner}${quote(name)}:${layout.space}${print(member, layout, inner)}`;
  });
  return body ? `{${body}${lineStart}}` : '{}';
}

/** The shortest digits that read back as the same float, always with a point or an exponent. */
function printFloat(value: number): Bytes {
  if (value === 0) return 1 / value < 0 ? '-0.0' : '0.0';
  if (abs(value) >= 1e16 || abs(value) < 1e-5) return value.toExponential().replace('+', '');
  return value % 1 === 0 ? `${value}.0` : `${value}`;
}
