// Numbers as big-endian bytes, for cmsgpack and struct.

const { fromCharCode } = String;
const view = new DataView(new ArrayBuffer(8));

function viewBytes(size: number): string {
  let bytes = '';
  for (let i = 0; i < size; i++) bytes += fromCharCode(view.getUint8(i));
  return bytes;
}

/** The low `size` bytes of a 64-bit integer, after zeros if it is given more than eight. */
export function packInteger(value: bigint, size: number): string {
  view.setBigUint64(0, value);
  return viewBytes(8).slice(-size).padStart(size, '\0');
}

export function unpackInteger(bytes: string, isSigned: boolean): number {
  if (bytes.length > 6) {
    let value = 0n;
    for (const char of bytes) value = (value << 8n) | BigInt(char.charCodeAt(0));
    return Number((isSigned ? BigInt.asIntN : BigInt.asUintN)(Math.min(bytes.length, 8) * 8, value));
  }
  let value = 0;
  for (let i = 0; i < bytes.length; i++) value = value * 256 + bytes.charCodeAt(i);
  return isSigned && bytes.charCodeAt(0) >= 0x80 ? value - 256 ** bytes.length : value;
}

export function packFloat(value: number, size: number): string {
  if (size === 4) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return viewBytes(size);
}

export function unpackFloat(bytes: string): number {
  for (let i = 0; i < bytes.length; i++) view.setUint8(i, bytes.charCodeAt(i));
  return bytes.length === 4 ? view.getFloat32(0) : view.getFloat64(0);
}
