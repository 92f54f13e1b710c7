import type { Bytes } from './reply';

const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t', b: '\b', a: '\x07' };

// A word is a bare part, then at most one quoted part, which must be followed by a space or the end.
const WORD = /([^ \t\r\n"']*)(?:(?:"((?:[^"\\]|\\[^])*)"|'((?:[^'\\]|\\'|\\(?!'))*)')(?![^ \t-\r])|(?!["']))[ \t-\r]*/y;

function unescape(quoted: Bytes): Bytes {
  return quoted.replace(/\\(?:x([\da-fA-F]{2})|([^]))/g, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
  );
}

/** Splits a line as redis-cli and inline commands do; undefined when its quotes do not balance. */
export function splitWords(line: Bytes): Bytes[] | undefined {
  const words: Bytes[] = [];
  const text = line.replace(/^[ \t-\r]+/, '');
  for (let at = 0; at < text.length; at = WORD.lastIndex) {
    WORD.lastIndex = at;
    const match = WORD.exec(text);
    // A shorter bare part matches only where the whole one failed, which leaves the next character a quote's prefix.
    if (!match || (match[0] === match[1] && WORD.lastIndex < text.length)) return undefined;
    const [, bare, doubleQuoted = '', singleQuoted = ''] = match;
    words.push(bare + unescape(doubleQuoted) + singleQuoted.replaceAll("\\'", "'"));
  }
  return words;
}

/** Quotes bytes so that they are safe to print and `splitWords` reads them back, as MONITOR does. */
export function quote(bytes: Bytes): string {
  const escaped = bytes.replace(/[^ -~]|["\\]/g, (char) => {
    const letter = char === '"' || char === '\\' ? char : Object.keys(ESCAPES).find((name) => ESCAPES[name] === char);
    return `\\${letter ?? `x${char.charCodeAt(0).toString(16).padStart(2, '0')}`}`;
  });
  return `"${escaped}"`;
}
