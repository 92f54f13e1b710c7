import type { Bytes } from '../../protocol/reply';
import { isArray, isContainer, isString, type Json } from './value';

/** What JSON.GET puts before each level, after each element, and after each colon. */
export interface Layout {
  indent: Bytes;
  newline: Bytes;
  space: Bytes;
}

export const COMPACT: Readonly<Layout> = { indent: '', newline: '', space: '' };

const BATCH_SIZE = 1024;

// Bytes above 127 pass through stringify unchanged, so it quotes UTF-8 correctly.
const quote = JSON.stringify;
const { abs } = Math;

export function printJson(value: Json, layout: Readonly<Layout> = COMPACT): Bytes {
  if (isString(value)) return quote(value);
  if (!isContainer(value)) return typeof value === 'number' ? printFloat(value) : `${value}`;
  const printer = new Printer(layout);
  printer.print(value, layout.newline);
  return printer.finish();
}

/** Joins its pieces in batches: a string built by `+=` keeps a node for each piece, many times the size of the text. */
class Printer {
  private text = '';
  private pieces: Bytes[] = [];

  constructor(private readonly layout: Readonly<Layout>) {}

  print(value: Json, lineStart: Bytes): void {
    if (!isContainer(value)) return this.add(printJson(value));
    const [opener, closer] = isArray(value) ? ['[', ']'] : ['{', '}'];
    const inner = lineStart + this.layout.indent;
    let isEmpty = true;
    value.forEach((child: Json, name: Bytes | number) => {
      this.add((isEmpty ? opener : ',') + inner);
      isEmpty = false;
      if (typeof name === 'string') this.add(`${quote(name)}:${this.layout.space}`);
      this.print(child, inner);
    });
    this.add((isEmpty ? opener : lineStart) + closer);
  }

  finish(): Bytes {
    return this.text + this.pieces.join('');
  }

  private add(piece: Bytes): void {
    if (this.pieces.push(piece) < BATCH_SIZE) return;
    this.text = this.finish();
    this.pieces = [];
  }
}

/** The shortest digits that read back as the same float, always with a point or an exponent. */
function printFloat(value: number): Bytes {
  if (value === 0) return 1 / value < 0 ? '-0.0' : '0.0';
  if (abs(value) >= 1e16 || abs(value) < 1e-5) return value.toExponential().replace('+', '');
  return value % 1 === 0 ? `${value}.0` : `${value}`;
}
