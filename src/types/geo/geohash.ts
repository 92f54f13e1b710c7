import { multiplyAdd } from './math';

const { floor, trunc } = Math;

const MAX_LONGITUDE = 180;

/** Where the Mercator projection is square. */
export const MAX_LATITUDE = 85.05112878;

/** How many times a stored position halves each axis. */
export const FULL_DEPTH = 26;

const BASE32 = '0123456789bcdefghjkmnpqrstuvwxyz';
const HALF_BITS = 2 ** 26;
const HALF_AXIS = 2 ** 13;

export interface Position {
  readonly longitude: number;
  readonly latitude: number;
}

/** A square of the grid that has `2 ** depth` columns and rows. */
export interface Cell {
  readonly column: number;
  readonly row: number;
  readonly depth: number;
}

/** Moves bit n of a 16-bit number to bit 2n, by the masks of "Bit Twiddling Hacks" (see NOTICE). */
function spread(bits: number): number {
  bits = (bits | (bits << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

/** The inverse of `spread`. */
function gather(bits: number): number {
  bits &= 0x55555555;
  bits = (bits | (bits >> 1)) & 0x33333333;
  bits = (bits | (bits >> 2)) & 0x0f0f0f0f;
  bits = (bits | (bits >> 4)) & 0x00ff00ff;
  return (bits | (bits >> 8)) & 0xffff;
}

/** The cell's place along the Z-order curve. */
export function cellCode({ column, row }: Cell): number {
  const high = spread(column >> 13) * 2 + spread(row >> 13);
  return high * HALF_BITS + spread(column % HALF_AXIS) * 2 + spread(row % HALF_AXIS);
}

export function cellAt({ longitude, latitude }: Position, depth: number, maxLatitude = MAX_LATITUDE): Cell {
  return {
    column: floor(((longitude + MAX_LONGITUDE) / (2 * MAX_LONGITUDE)) * (1 << depth)),
    row: floor(((latitude + maxLatitude) / (2 * maxLatitude)) * (1 << depth)),
    depth,
  };
}

export const westEdge = (column: number, depth: number): number =>
  (column / (1 << depth)) * 2 * MAX_LONGITUDE - MAX_LONGITUDE;

export const southEdge = (row: number, depth: number): number =>
  multiplyAdd(row / (1 << depth), 2 * MAX_LATITUDE, -MAX_LATITUDE);

export function isOnMap({ longitude, latitude }: Position): boolean {
  return Math.abs(longitude) <= MAX_LONGITUDE && Math.abs(latitude) <= MAX_LATITUDE;
}

/** The score under which a position is stored. */
export const encodePosition = (position: Position): number => cellCode(cellAt(position, FULL_DEPTH));

/** The middle of the cell that a score names. Any score names one: it is read as an unsigned 64-bit integer. */
export function decodePosition(score: number): Position {
  const code = score > 0 ? trunc(score) : 0;
  const high = code < 2 ** 64 ? floor(code / 2 ** 32) | 0 : -1;
  const low = code < 2 ** 64 ? code | 0 : -1;
  const column = gather(high >>> 1) * 0x10000 + gather(low >>> 1);
  const row = gather(high) * 0x10000 + gather(low);
  const longitude = (westEdge(column, FULL_DEPTH) + westEdge((column + 1) >>> 0, FULL_DEPTH)) / 2;
  const latitude = (southEdge(row, FULL_DEPTH) + southEdge((row + 1) >>> 0, FULL_DEPTH)) / 2;
  return {
    longitude: longitude > MAX_LONGITUDE ? MAX_LONGITUDE : longitude,
    latitude: latitude > MAX_LATITUDE ? MAX_LATITUDE : latitude,
  };
}

/** The standard geohash, whose grid reaches the poles. A score has bits for ten characters; the eleventh is 0. */
export function geohashText(position: Position): string {
  const { column, row } = cellAt(position, FULL_DEPTH, 90);
  const code = cellCode({ column: column % HALF_BITS, row, depth: FULL_DEPTH });
  let text = '';
  for (let shift = 47; shift > 0; shift -= 5) text += BASE32[floor(code / 2 ** shift) % 32];
  return `${text}0`;
}
