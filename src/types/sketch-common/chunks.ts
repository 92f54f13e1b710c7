/** The most that one SCANDUMP gives. */
export const MAX_CHUNK_BYTES = 16 * 1024 * 1024;

/** The part of a chain that an offset in the whole falls in, and the offset within that part. */
export function locate(parts: Uint8Array[], offset: number): [part: Uint8Array, offset: number] | undefined {
  if (offset < 0) return undefined;
  for (const part of parts) {
    if (offset < part.length) return [part, offset];
    offset -= part.length;
  }
  return undefined;
}
