// C's conversions of a double. They round an exact half to the even digit, where JavaScript's round it up.

const { abs, max } = Math;
const bits = new DataView(new ArrayBuffer(8));

/** True of -0 too, and of a NaN with its sign bit set. */
export function hasSign(value: number): boolean {
  bits.setFloat64(0, value);
  return bits.getInt8(0) < 0;
}

const signOf = (value: number): string => (hasSign(value) ? '-' : '');

/** `round(|value| × 10 ** scale)`, exactly. */
function scaled(value: number, scale: number): bigint {
  bits.setFloat64(0, value);
  const biased = (bits.getUint16(0) >> 4) & 0x7ff;
  const mantissa = (bits.getBigUint64(0) & (2n ** 52n - 1n)) | (biased > 0 ? 2n ** 52n : 0n);
  const power = max(biased, 1) - 1075;
  const numerator = (mantissa << BigInt(max(power, 0))) * 10n ** BigInt(max(scale, 0));
  const denominator = (10n ** BigInt(max(-scale, 0))) << BigInt(max(-power, 0));
  const quotient = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** `%.<places>f` */
export function formatFixed(value: number, places: number): string {
  if (abs(value) === Infinity) return `${signOf(value)}inf`;
  const digits = `${scaled(value, places)}`.padStart(places + 1, '0');
  return signOf(value) + (places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`);
}

/** `%.<places>e` of a finite number. */
export function formatExponential(value: number, places: number): string {
  let [mantissa, power] = abs(value).toExponential(places).split('e');
  if (value.toExponential(places + 1).includes('5e')) {
    const exactPower = value.toExponential(100).split('e')[1];
    const digits = `${scaled(value, places - Number(exactPower))}`;
    if (digits.length === places + 1) [mantissa, power] = [digits.replace(/^\d(?=\d)/, '$&.'), exactPower];
  }
  return `${signOf(value)}${mantissa}e${power[0]}${power.slice(1).padStart(2, '0')}`;
}

/** `%.<digits>g` of a finite number, or `%#.<digits>g`. */
export function formatGeneral(value: number, digits: number, keepsZeros = false): string {
  if (hasSign(value)) return `-${formatGeneral(-value, digits, keepsZeros)}`;
  const [mantissa, power] = formatExponential(value, digits - 1).split('e');
  const exponent = Number(power);
  const trim = (text: string): string => (keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*$/, ''));
  if (exponent < -4 || exponent >= digits) return `${trim(mantissa)}e${power}`;
  const figures = mantissa.replace('.', '');
  if (exponent < 0) return trim(`0.${'0'.repeat(-exponent - 1)}${figures}`);
  return exponent === digits - 1 ? figures : trim(`${figures.slice(0, exponent + 1)}.${figures.slice(exponent + 1)}`);
}
