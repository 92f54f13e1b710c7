import type { Bytes } from '../../../protocol/reply';

const BACKSLASH = 0x5c;

/** A place in a filter or in an element's attributes. */
export class Scanner {
  at = 0;

  constructor(readonly text: Bytes) {}

  /** The next character that is not white space; undefined at the end. */
  peek(): string | undefined {
    let code = this.text.charCodeAt(this.at);
    while (code === 0x20 || (code >= 0x09 && code <= 0x0d)) code = this.text.charCodeAt(++this.at);
    return this.text[this.at];
  }

  take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  /** The pattern must be sticky. */
  match(pattern: RegExp): Bytes | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, (this.at = pattern.lastIndex)) : undefined;
  }

  /** From the quote that is here to the next one without a backslash. Escapes stay as they are written. */
  quoted(): Bytes | undefined {
    const { text, at: start } = this;
    const quote = text.charCodeAt(start);
    for (let at = start + 1; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === quote) return text.slice(start + 1, (this.at = at + 1) - 1);
      if (code === BACKSLASH) at++;
    }
    this.at = text.length;
    return undefined;
  }
}
