/** JavaScript rounds an exact half up and C to the even digit. `longer` is the same number with more digits. */
function roundsDown(longer: string, extraDigits: number): boolean {
  return new RegExp(`[02468]\\.?50{${extraDigits - 1}}(e|$)`).test(longer);
}

/** Enough to tell an exact half from a near one. */
const EXTRA_DIGITS = 60;

/** C's `%.<places>f`, for 1 to 40 places. */
export function formatFixed(value: number, places: number): string {
  if (value < 0 || Object.is(value, -0)) return `-${formatFixed(-value, places)}`;
  if (value === Infinity) return 'inf';
  if (value >= 1e21) return `${BigInt(value)}.${'0'.repeat(places)}`;
  const longer = value.toFixed(places + EXTRA_DIGITS);
  return roundsDown(longer, EXTRA_DIGITS) ? longer.slice(0, -EXTRA_DIGITS) : value.toFixed(places);
}

/** C's `%.<precision>g` of a finite number, for 2 to 40 digits. */
export function formatGeneral(value: number, precision: number): string {
  if (value < 0 || Object.is(value, -0)) return `-${formatGeneral(-value, precision)}`;
  const longer = value.toExponential(precision - 1 + EXTRA_DIGITS);
  const [mantissa, power] = (roundsDown(longer, EXTRA_DIGITS) ? longer : value.toExponential(precision - 1)).split('e');
  const digits = mantissa.replace('.', '').slice(0, precision);
  const exponent = Number(power);
  const withPoint = (whole: string, fraction: string): string => `${whole}.${fraction}`.replace(/\.?0*$/, '');
  if (exponent < -4 || exponent >= precision) {
    return `${withPoint(digits[0], digits.slice(1))}e${power[0]}${power.slice(1).padStart(2, '0')}`;
  }
  if (exponent < 0) return withPoint('0', '0'.repeat(-exponent - 1) + digits);
  return withPoint(digits.slice(0, exponent + 1), digits.slice(exponent + 1));
}
