import type { Value } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { failure } from '../errors';
import { TimeSeries } from '../series';

export const missingKey = (): Error => failure('the key does not exist');

export function existing(value: Value | undefined): TimeSeries {
  if (value instanceof TimeSeries) return value;
  if (value === undefined) throw missingKey();
  throw error('WRONGTYPE Operation against a key holding the wrong kind of value');
}

export const readSeries = ({ db }: Client, key: Bytes): TimeSeries => existing(db.readAny(key));

export const findSeries = ({ db }: Client, key: Bytes): TimeSeries => existing(db.findAny(key));
