import type { Bytes } from '../../../protocol/reply';
import { cellsToSearch } from '../../../types/geo/cover';
import { distanceBetween } from '../../../types/geo/distance';
import {
  cellCode,
  decodePosition,
  encodePosition,
  FULL_DEPTH,
  isOnMap,
  type Position,
} from '../../../types/geo/geohash';
import type { Json } from '../../../types/json/value';
import { fail, parseNumber } from '../arguments';
import { textsOf } from './field-store';
import { NumberStore, type Range } from './numbers';

const MAX_POSITION_LENGTH = 128;

/** `longitude,latitude`, or the same with a space. */
export function parsePosition(text: Bytes): Position {
  if (text.length > MAX_POSITION_LENGTH) fail(`Geo string cannot be longer than ${MAX_POSITION_LENGTH} bytes`);
  const [, ...parts] = /^([^ ,]*)[ ,]\s*([^]*)$/.exec(text) ?? [];
  const [longitude, latitude] = parts.map((part) => (part === '' ? 0 : parseNumber(part)));
  return longitude === undefined || latitude === undefined ? fail('Invalid geo string') : { longitude, latitude };
}

function codeOf(text: Bytes): number {
  const position = parsePosition(text);
  if (isOnMap(position)) return encodePosition(position);
  return fail(`Invalid geo coordinates: ${position.longitude.toFixed(6)}, ${position.latitude.toFixed(6)}`);
}

/** The geohashes of the cells that cover a circle. */
export function rangesAround(center: Position, meters: number): Range[] {
  if (!isOnMap(center)) return [];
  return cellsToSearch(center, { isBox: false, halfWidth: meters, halfHeight: meters }).map((cell) => {
    const size = 4 ** (FULL_DEPTH - cell.depth);
    const min = cellCode(cell) * size;
    return { min, max: min + size, excludesMax: true };
  });
}

/** A GEO field: positions, held as the geohashes that GEOADD gives them. */
export class PlaceStore extends NumberStore {
  override fromHash(value: Bytes): number[] {
    return [codeOf(value)];
  }

  override fromJson(selected: Json[]): number[] {
    return textsOf(selected).map(codeOf);
  }

  /** In no order, and with an id for each position that it has there. */
  idsWithin(ranges: readonly Range[], center: Position, meters: number): number[] {
    const ids: number[] = [];
    for (const range of ranges) {
      const { entries, start, end } = this.span(range);
      for (const entry of entries.slice(start, end)) {
        if (distanceBetween(center, decodePosition(this.values[entry])) <= meters) ids.push(this.ids[entry]);
      }
    }
    return ids;
  }
}
