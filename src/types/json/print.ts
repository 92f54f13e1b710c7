import type { Bytes } from '../../protocol/reply';
import { isArray, isContainer, isObject, type Json, type JsonObject } from './value';

/** What JSON.GET puts before each level, after each element, and after each colon. */
export interface Layout {
  indent: Bytes;
  newline: Bytes;
  space: Bytes;
}

export const COMPACT: Readonly<Layout> = { indent: '', newline: '', space: '' };

/** A string built by `+=` keeps a node for each piece, many times the size of the text, until it is read. */
const BATCH_LENGTH = 8192;
const MAX_LABELS = 64;
/** An object up to this long keeps its text, so that after an edit little of a document is printed anew. */
const MAX_KEPT_LENGTH = 1024;

function flattened(text: Bytes): Bytes {
  text.charCodeAt(0);
  return text;
}

// eslint-disable-next-line no-control-regex -- these are what JSON escapes
const NEEDS_ESCAPE = /["\\\x00-\x1f]/;

const { stringify } = JSON;
const { abs } = Math;

// Bytes above 127 pass through stringify unchanged, so it quotes UTF-8 correctly.
const quote = (text: Bytes): Bytes => (NEEDS_ESCAPE.test(text) ? stringify(text) : `"${text}"`);

const printScalar = (value: Exclude<Json, object>): Bytes =>
  typeof value === 'string' ? quote(value) : typeof value === 'number' ? printFloat(value) : `${value}`;

export const isCompact = ({ indent, newline, space }: Readonly<Layout>): boolean => indent + newline + space === '';

export function printJson(value: Json, layout: Readonly<Layout> = COMPACT): Bytes {
  if (!isContainer(value)) return printScalar(value);
  return keptText(value, layout) ?? new Printer(layout).print(value, layout.newline, 0);
}

/** The usual reply is an object, or a JSONPath's list of one, and that mostly has its text at hand. */
function keptText(value: Json[] | JsonObject, layout: Readonly<Layout>): Bytes | undefined {
  const only = isArray(value) && value.length === 1 ? value[0] : value;
  const text = layout === COMPACT && isObject(only) ? only.printed : undefined;
  return text === undefined || only === value ? text : `[${text}]`;
}

class Printer {
  /** By depth and place, the last member name and its spelling. Objects in a list mostly have the same names. */
  private readonly labels: Bytes[][] = [];

  private readonly isCompact: boolean;

  constructor(private readonly layout: Readonly<Layout>) {
    this.isCompact = isCompact(layout);
  }

  print(value: Json[] | JsonObject, lineStart: Bytes, depth: number): Bytes {
    if (isArray(value)) return `[${this.list(undefined, value, lineStart, depth)}]`;
    if (this.isCompact && value.printed !== undefined) return value.printed;
    const text = `{${this.list(value.names, value.members, lineStart, depth)}}`;
    if (this.isCompact && text.length <= MAX_KEPT_LENGTH) value.printed = flattened(text);
    return text;
  }

  private list(names: readonly Bytes[] | undefined, children: Json[], lineStart: Bytes, depth: number): Bytes {
    const inner = lineStart + this.layout.indent;
    const separator = `,${inner}`;
    let done = '';
    let batch = '';
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      batch += names ? this.label(names[i], i, depth, inner) : i === 0 ? inner : separator;
      const text =
        typeof child !== 'object' || child === null ? printScalar(child) : this.print(child, inner, depth + 1);
      if (batch.length + text.length <= BATCH_LENGTH) {
        batch += text;
      } else {
        done += text.length > BATCH_LENGTH ? flattened(batch) + text : flattened(batch + text);
        batch = '';
      }
    }
    return children.length > 0 ? done + batch + lineStart : '';
  }

  private label(name: Bytes, place: number, depth: number, inner: Bytes): Bytes {
    const labels = (this.labels[depth] ??= []);
    if (labels[2 * place] === name) return labels[2 * place + 1];
    const label = `${place === 0 ? '' : ','}${inner}${quote(name)}:${this.layout.space}`;
    if (place < MAX_LABELS) [labels[2 * place], labels[2 * place + 1]] = [name, flattened(label)];
    return label;
  }
}

/** The shortest digits that read back as the same float, always with a point or an exponent. */
function printFloat(value: number): Bytes {
  if (value === 0) return 1 / value < 0 ? '-0.0' : '0.0';
  if (abs(value) >= 1e16 || abs(value) < 1e-5) return value.toExponential().replace('+', '');
  return value % 1 === 0 ? `${value}.0` : `${value}`;
}
