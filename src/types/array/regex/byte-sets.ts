/** Has 1 at the code of each byte that is in it. */
export type ByteSet = Uint8Array;

export const bytesWhere = (isIn: (code: number) => boolean): ByteSet =>
  Uint8Array.from({ length: 256 }, (_, code) => +isIn(code));

export const bytesMatching = (pattern: RegExp): ByteSet =>
  bytesWhere((code) => pattern.test(String.fromCharCode(code)));

export const withBothCases = (set: ByteSet): ByteSet =>
  set.map((isIn, code) => (/[a-z]/i.test(String.fromCharCode(code)) ? isIn | set[code ^ 32] : isIn));

export const allBut = (set: ByteSet): ByteSet => set.map((isIn) => 1 - isIn);

/** POSIX's classes, as in `[[:alpha:]]`. */
export const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: /[a-z\d]/i,
    alpha: /[a-z]/i,
    ascii: /[^\x80-\xff]/,
    blank: /[ \t]/,
    cntrl: /[^ -~\x80-\xff]/,
    digit: /\d/,
    graph: /[!-~]/,
    lower: /[a-z]/,
    print: /[ -~]/,
    punct: /[!-/:-@[-`{-~]/,
    space: /[ \t-\r]/,
    upper: /[A-Z]/,
    xdigit: /[a-f\d]/i,
  }),
);
