import type { Bytes } from '../protocol/reply';

export const SLOT_COUNT = 16384;

export const isSlot = (slot: number): boolean => slot >= 0 && slot < SLOT_COUNT;

const CRC16_POLYNOMIAL = 0x1021;

function crc16(bytes: Bytes): number {
  let crc = 0;
  for (let i = 0; i < bytes.length; i++) {
    crc ^= bytes.charCodeAt(i) << 8;
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? CRC16_POLYNOMIAL : 0)) & 0xffff;
  }
  return crc;
}

/** Only the first braces can hold a tag. The cluster-key-slot package looks on after an empty pair; Redis does not. */
export function slotOf(key: Bytes): number {
  const start = key.indexOf('{') + 1;
  const end = start > 0 ? key.indexOf('}', start) : -1;
  return crc16(end > start ? key.slice(start, end) : key) % SLOT_COUNT;
}
