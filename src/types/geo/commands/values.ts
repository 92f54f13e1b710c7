import { formatFixed } from '../../../data/printf';
import { float, keyword } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { double, type Bytes, type Reply } from '../../../protocol/reply';
import type { SortedSet } from '../../sorted-set/sorted-set';
import { METERS_PER_UNIT } from '../distance';
import { decodePosition, isOnMap, type Position } from '../geohash';

const { floor, round } = Math;

export function parseUnit(arg: Bytes): number {
  const meters = METERS_PER_UNIT.get(keyword(arg));
  if (meters === undefined) throw error('unsupported unit provided. please use M, KM, FT, MI');
  return meters;
}

export function parsePosition(longitude: Bytes, latitude: Bytes): Position {
  const position = { longitude: float(longitude), latitude: float(latitude) };
  if (isOnMap(position)) return position;
  throw error(
    `invalid longitude,latitude pair ${formatFixed(position.longitude, 6)},${formatFixed(position.latitude, 6)}`,
  );
}

export function positionOf(zset: SortedSet | undefined, member: Bytes): Position | undefined {
  const score = zset?.score(member);
  return score === undefined ? undefined : decodePosition(score);
}

export const positionReply = ({ longitude, latitude }: Position): Reply => [double(longitude), double(latitude)];

/** Four decimals, a half going to the even one. */
export function formatDistance(distance: number): Bytes {
  const scaled = distance * 10_000;
  const rounded = scaled % 1 === 0.5 ? 2 * round(scaled / 2) : round(scaled);
  return `${floor(rounded / 10_000)}.${`${rounded % 10_000}`.padStart(4, '0')}`;
}
