import { cString } from '../../data/c-string';
import { cut, fromBuffer, toBuffer } from '../../protocol/bytes';
import { callBack } from '../calls';
import { charge, chargeString } from '../limits';
import { failure, machine } from '../machine';
import { toBytes } from '../numbers';
import { index } from '../operators';
import { Table } from '../table';
import { first, isFunction, isTrue, NOTHING, typeOf, type Native, type Results, type Value } from '../values';
import { badArgument, checkRoom, functionAt, intAt, longAt, stringAt } from './arguments';
import { format } from './format';
import { Matcher } from './pattern';
import { TextBuilder } from './text-builder';

const { max, min } = Math;
const { fromCharCode } = String;

const SPECIALS = /[\^$*+?.([%-]/;
const NOT_ASCII = /[\x80-\xff]/;

/** A position from 1, where a negative one counts from the end. */
const absolute = (position: number, text: string): number =>
  max(position < 0 ? position + text.length + 1 : position, 0);

function slice(text: string, start: number, end: number): string {
  const piece = cut(text, max(absolute(start, text), 1) - 1, absolute(end, text));
  // Only a piece of under half is copied, so a loop that eats a string from one end costs little.
  if (2 * piece.length < text.length) chargeString(piece.length);
  return piece;
}

/** Only ASCII letters have a case. */
function caseChanger(change: (text: string) => string): Native {
  return (args) => {
    const text = stringAt(args, 0);
    charge(text.length >> 3);
    return NOT_ASCII.test(text) ? text.replace(/[a-z]+/gi, change) : change(text);
  };
}

function search(args: Value[], givesPositions: boolean): Results {
  const subject = stringAt(args, 0);
  const pattern = stringAt(args, 1);
  const from = min(max(absolute(longAt(args, 2, 1), subject) - 1, 0), subject.length);
  chargeString(pattern.length);
  if (givesPositions && (isTrue(args[3]) || !SPECIALS.test(cString(pattern)))) {
    const at = subject.indexOf(pattern, from);
    chargeString((at < 0 ? subject.length : at + pattern.length) - from);
    return at < 0 ? undefined : [at + 1, at + pattern.length];
  }
  const isAnchored = pattern[0] === '^';
  const matcher = new Matcher(subject, isAnchored ? pattern.slice(1) : pattern);
  if (!matcher.search(from, isAnchored)) return undefined;
  return givesPositions ? [matcher.start + 1, matcher.end, ...matcher.captures(false)] : matcher.captures(true);
}

const gmatch: Native = (args) => {
  const matcher = new Matcher(stringAt(args, 0), stringAt(args, 1));
  let from = 0;
  return () => {
    if (!matcher.search(from, false)) return NOTHING;
    from = max(matcher.end, matcher.start + 1);
    return matcher.captures(true);
  };
};

function expand(template: string, matcher: Matcher, output: TextBuilder): void {
  let at = 0;
  for (let mark; (mark = template.indexOf('%', at)) >= 0; at = mark + 2) {
    const char = template[mark + 1] ?? '\0';
    output.add(template.slice(at, mark));
    output.add(char < '0' || char > '9' ? char : char === '0' ? matcher.whole : `${matcher.capture(+char - 1)}`);
  }
  output.add(template.slice(at));
}

function lookUp(replacer: Value, matcher: Matcher): string {
  const value =
    replacer instanceof Table
      ? index(replacer, matcher.capture(0), machine.frame.site)
      : first(callBack(replacer, matcher.captures(true)));
  const text = isTrue(value) ? toBytes(value) : matcher.whole;
  if (text === undefined) throw failure(`invalid replacement value (a ${typeOf(value)})`);
  return text;
}

const gsub: Native = (args) => {
  const subject = stringAt(args, 0);
  const pattern = stringAt(args, 1);
  const replacer = args[2];
  const template = toBytes(replacer);
  const isAnchored = pattern[0] === '^';
  const most = min(intAt(args, 3, subject.length + 1), isAnchored ? 1 : Infinity);
  if (template === undefined && !isFunction(replacer) && !(replacer instanceof Table)) {
    throw badArgument(2, 'string/function/table expected');
  }
  const matcher = new Matcher(subject, isAnchored ? pattern.slice(1) : pattern);
  const output = new TextBuilder();
  let count = 0;
  let copied = 0;
  for (let from = 0; count < most && matcher.search(from, isAnchored); count++) {
    output.add(subject.slice(copied, matcher.start));
    if (template === undefined) output.add(lookUp(replacer, matcher));
    else expand(template, matcher, output);
    copied = matcher.end;
    from = max(matcher.end, matcher.start + 1);
  }
  output.add(subject.slice(copied));
  return [output.finish(), count];
};

export const stringLibrary: Record<string, Native> = {
  byte(args) {
    const text = stringAt(args, 0);
    const start = absolute(longAt(args, 1, 1), text);
    const part = slice(text, start, longAt(args, 2, start));
    if (part.length === 1) return part.charCodeAt(0);
    checkRoom(part.length + args.length, 'string slice too long');
    charge(part.length);
    return Array.from(part, (char) => char.charCodeAt(0));
  },
  char(args) {
    let text = '';
    for (let i = 0; i < args.length; i++) {
      const byte = intAt(args, i);
      if (byte < 0 || byte > 255) throw badArgument(i, 'invalid value');
      text += fromCharCode(byte);
    }
    return text;
  },
  dump(args) {
    if (typeof functionAt(args, 0) === 'function') throw failure('unable to dump given function');
    throw failure('redis-double does not support string.dump: its Lua has no bytecode');
  },
  find: (args) => search(args, true),
  format,
  gfind: gmatch,
  gmatch,
  gsub,
  len: (args) => stringAt(args, 0).length,
  lower: caseChanger((text) => text.toLowerCase()),
  match: (args) => search(args, false),
  rep(args) {
    const text = stringAt(args, 0);
    const count = max(intAt(args, 1), 0);
    chargeString(text.length * count);
    return text.repeat(count);
  },
  reverse(args) {
    const text = stringAt(args, 0);
    charge(10 + (text.length >> 4));
    return fromBuffer(toBuffer(text).reverse());
  },
  sub: (args) => slice(stringAt(args, 0), longAt(args, 1), longAt(args, 2, -1)),
  upper: caseChanger((text) => text.toUpperCase()),
};
