import type { Client } from '../../../kernel/client';
import { double, status, type Reply } from '../../../protocol/reply';
import { asSigned, type Time } from '../time';

/** Values from 1 up to this are written out in full. So is a larger one that does not end in 0. */
const LEAST_WITH_EXPONENT = 2 ** 52;

/** The shortest digits that give the value back, as in `12.5` and `2.5E-1`. */
function spell(value: number): string {
  const size = Math.abs(value);
  if ((size >= 1 && size < LEAST_WITH_EXPONENT) || !Number.isFinite(value)) return `${value}`;
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const [digits, exponent] = value.toExponential().split('e');
  const isWhole = digits.replace(/\D/g, '').length === Number(exponent) + 1;
  return isWhole ? `${value}` : `${digits}E${Number(exponent)}`;
}

export type SampleMaker = (time: Time, value: number) => Reply;

const inResp2: SampleMaker = (time, value) => [asSigned(time), status(spell(value))];
const inResp3: SampleMaker = (time, value) => [asSigned(time), double(value)];

export const sampleMaker = ({ protocol }: Client): SampleMaker => (protocol === 2 ? inResp2 : inResp3);
