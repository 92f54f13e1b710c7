import type { Bytes } from '../../protocol/reply';
import { isArray, isContainer, type Json, type JsonObject } from './value';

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

export function printJson(value: Json, layout: Readonly<Layout> = COMPACT): Bytes {
  if (!isContainer(value)) return printScalar(value);
  const printer = new Printer(layout);
  printer.print(value, layout.newline, 0);
  return printer.done + printer.batch;
}

class Printer {
  done = '';
  batch = '';
  /** By depth and place, the last member name and its spelling. Objects in a list mostly have the same names. */
  private readonly labels: Bytes[][] = [];

  constructor(private readonly layout: Readonly<Layout>) {}

  print(value: Json[] | JsonObject, lineStart: Bytes, depth: number): void {
    const names = isArray(value) ? undefined : value.names;
    const children = isArray(value) ? value : value.members;
    const inner = lineStart + this.layout.indent;
    const separator = `,${inner}`;
    this.batch += names ? '{' : '[';
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      const start = names ? this.label(names[i], i, depth, inner) : i === 0 ? inner : separator;
      if (typeof child !== 'object' || child === null) {
        this.batch += start + printScalar(child);
      } else {
        this.batch += start;
        this.print(child, inner, depth + 1);
      }
      if (this.batch.length > BATCH_LENGTH) this.flush();
    }
    this.batch += (children.length > 0 ? lineStart : '') + (names ? '}' : ']');
  }

  private label(name: Bytes, place: number, depth: number, inner: Bytes): Bytes {
    const labels = (this.labels[depth] ??= []);
    if (labels[2 * place] === name) return labels[2 * place + 1];
    const label = `${place === 0 ? '' : ','}${inner}${quote(name)}:${this.layout.space}`;
    if (place < MAX_LABELS) [labels[2 * place], labels[2 * place + 1]] = [name, flattened(label)];
    return label;
  }

  private flush(): void {
    this.done += flattened(this.batch);
    this.batch = '';
  }
}

/** The shortest digits that read back as the same float, always with a point or an exponent. */
function printFloat(value: number): Bytes {
  if (value === 0) return 1 / value < 0 ? '-0.0' : '0.0';
  if (abs(value) >= 1e16 || abs(value) < 1e-5) return value.toExponential().replace('+', '');
  return value % 1 === 0 ? `${value}.0` : `${value}`;
}
