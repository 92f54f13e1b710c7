const MAX_GATHERED_LENGTH = 1 << 20;

/** Joins chunks, unless they are more than Redis would read at once. */
export function gather(chunks: (string | Buffer)[]): (string | Buffer)[] {
  if (chunks.reduce((total, chunk) => total + chunk.length, 0) > MAX_GATHERED_LENGTH) return chunks;
  if (chunks.every((chunk) => typeof chunk === 'string')) return [chunks.join('')];
  return [Buffer.concat(chunks.map((chunk) => (typeof chunk === 'string' ? Buffer.from(chunk) : chunk)))];
}
