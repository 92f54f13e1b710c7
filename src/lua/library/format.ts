import { cString } from '../../data/c-string';
import { formatExponential, formatFixed, formatGeneral, hasSign } from '../../data/printf';
import { charge } from '../limits';
import { failure } from '../machine';
import { nameNonFinite, toInt, toLong, toUnsignedLong } from '../numbers';
import type { Native, Value } from '../values';
import { badArgument, numberAt, stringAt } from './arguments';
import { TextBuilder } from './text-builder';

const DIRECTIVE = /([-+ #0]*)(\d*)(?:\.(\d*))?([^]?)/y;
const QUOTED: Partial<Record<string, string>> = { '\r': '\\r', '\0': '\\000' };
const RADIXES: Partial<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };

interface Directive {
  readonly flags: string;
  readonly width: number;
  readonly precision?: number;
  readonly conversion: string;
}

function pad({ flags, width }: Directive, prefix: string, body: string, mayFillWithZeros = false): string {
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (mayFillWithZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

const signOf = (isNegative: boolean, flags: string): string =>
  isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';

function formatInteger(directive: Directive, number: number): string {
  const { flags, precision, conversion } = directive;
  const isSigned = conversion === 'd' || conversion === 'i';
  const value = isSigned ? toLong(number) : toUnsignedLong(number);
  let digits = value === 0n && precision === 0 ? '' : (value < 0n ? -value : value).toString(RADIXES[conversion]);
  digits = digits.padStart(precision ?? 0, '0');
  let prefix = isSigned ? signOf(value < 0n, flags) : '';
  if (flags.includes('#') && conversion === 'o' && digits[0] !== '0') digits = `0${digits}`;
  if (flags.includes('#') && RADIXES[conversion] === 16 && value !== 0n) prefix = '0x';
  return pad(directive, prefix, digits, precision === undefined);
}

function formatFloat(directive: Directive, value: number): string {
  const { flags, precision = 6, conversion } = directive;
  const sign = signOf(hasSign(value), flags);
  if (!Number.isFinite(value)) return pad(directive, sign, nameNonFinite(value));
  const magnitude = Math.abs(value);
  const keepsPoint = flags.includes('#');
  charge(conversion === 'f' ? 50 : 20);
  let body: string;
  if (conversion === 'f') body = formatFixed(magnitude, precision);
  else if (conversion === 'e' || conversion === 'E') body = formatExponential(magnitude, precision);
  else body = formatGeneral(magnitude, precision || 1, keepsPoint);
  return pad(directive, sign, keepsPoint && !body.includes('.') ? body.replace(/e|$/, '.$&') : body, true);
}

function convert(directive: Directive, args: Value[], position: number): string {
  const { conversion, precision } = directive;
  if (conversion === 's') {
    const text = stringAt(args, position);
    if (precision === undefined && text.length >= 100) return text;
    return pad(directive, '', cString(text.slice(0, precision)));
  }
  if (conversion === 'q') {
    const text = stringAt(args, position);
    charge(text.length);
    return `"${text.replace(/["\\\n\r\0]/g, (char) => QUOTED[char] ?? `\\${char}`)}"`;
  }
  if (conversion === 'c')
    return cString(pad(directive, '', String.fromCharCode(toInt(numberAt(args, position)) & 0xff)));
  if (!/[diuoxXeEfgG]/.test(conversion)) throw failure(`invalid option '%${cString(conversion)}' to 'format'`);
  const text = (RADIXES[conversion] ? formatInteger : formatFloat)(directive, numberAt(args, position));
  return conversion < 'a' ? text.toUpperCase() : text;
}

/** `string.format` */
export const format: Native = (args) => {
  const template = stringAt(args, 0);
  const output = new TextBuilder();
  let at = 0;
  for (let position = 1, mark; (mark = template.indexOf('%', at)) >= 0;) {
    if (template[mark + 1] === '%') {
      output.add(template.slice(at, mark + 1));
      at = mark + 2;
      continue;
    }
    if (position >= args.length) throw badArgument(position, 'no value');
    output.add(template.slice(at, mark));
    DIRECTIVE.lastIndex = mark + 1;
    const [, flags, width, precision, conversion] = DIRECTIVE.exec(template) as RegExpExecArray;
    at = DIRECTIVE.lastIndex;
    if (flags.length > 5) throw failure('invalid format (repeated flags)');
    if (width.length > 2 || precision?.length > 2) throw failure('invalid format (width or precision too long)');
    const directive = { flags, width: +width, precision: precision === undefined ? undefined : +precision, conversion };
    charge(20);
    output.add(convert(directive, args, position++));
  }
  output.add(template.slice(at));
  return output.finish();
};
