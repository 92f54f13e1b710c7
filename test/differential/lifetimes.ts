import type { Looser } from '../../compat-suite/harness/looser';
import { bare, isScalar, type Scalar, type Value } from '../../compat-suite/harness/value';

/** In seconds, the lifetimes that random commands give to keys and fields. */
export const LIFETIMES = [10_000, 20_000];

/** In seconds, how long a sequence may take on a busy machine. */
const SLACK = 20;

const eachScalar = (change: (scalar: Scalar) => Value): Looser =>
  function visit(value): Value {
    return isScalar(value) ? change(value) : { ...value, items: value.items.map(visit) };
  };

/** The lifetime of which so many seconds can be left. Replies in seconds round up. */
const lifetimeOf = (left: number, lifetimes = LIFETIMES) =>
  lifetimes.find((lifetime) => left >= lifetime - SLACK && left <= lifetime + 1);

/** Names a Unix time by the lifetime that it is from now, since the two servers run a little apart. Others stay exact. */
export const deadline: Looser = eachScalar((scalar) => ({
  ...scalar,
  text: scalar.text.replace(/\b(\d{10})(\d{3})?\b/g, (digits, seconds, millis = '') => {
    const lifetime = lifetimeOf(Number(`${seconds}.${millis}`) - Date.now() / 1000, [0, ...LIFETIMES]);
    return lifetime === undefined ? digits : `<now + ${lifetime} s, in ${millis ? 'ms' : 's'}>`;
  }),
}));

/** The same for the time that is left. What is left until a fixed deadline, decades away, is rounded. */
export const remaining: Looser = eachScalar((scalar) => {
  const left = Number(scalar.text);
  if (scalar.type !== ':' || left <= 0) return scalar;
  const [seconds, milliseconds] = [lifetimeOf(left), lifetimeOf(left / 1000)];
  return bare(seconds ? `<${seconds} s>` : milliseconds ? `<${milliseconds}000 ms>` : left.toPrecision(2));
});
