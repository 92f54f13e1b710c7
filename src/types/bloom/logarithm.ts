const FRACTION_BITS = 160n;
const ONE = 1n << FRACTION_BITS;

const toFixedPoint = (value: number): bigint => BigInt(Math.round(value * Number(ONE)));

/**
 * The natural logarithm of a number below 1, correctly rounded. JavaScript's own is a last digit off now and then,
 * which would show in a filter's header. One step of Newton's method mends that.
 */
export function logarithm(value: number): number {
  const guess = Math.log(value);
  if (value < 2 ** -100) return guess;
  const exponent = toFixedPoint(-guess);
  let product = 0n;
  for (let term = toFixedPoint(value), n = 1n; term > 0n; n++) {
    product += term;
    term = ((term * exponent) >> FRACTION_BITS) / n;
  }
  return guess + Number(product - ONE) / Number(ONE);
}
