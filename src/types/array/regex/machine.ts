// Thompson's construction, run on all its states at once: the time is linear in the text, where a RegExp's may not be.
import { notSupported } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import type { ByteSet } from './byte-sets';
import { parseExpression, type Assertion, type Expression } from './parse';

const MAX_PARTS = 200_000;

/** It takes a byte of `set`, or else leads on at once where `holds` allows. */
interface State {
  readonly set?: ByteSet;
  readonly holds?: Assertion;
  readonly next: State[];
  /** The last step at which it was reached. */
  seenAt: number;
}

const state = (next: State[], set?: ByteSet, holds?: Assertion): State => ({ set, holds, next, seenAt: -1 });

function build(whole: Expression, end: State): State {
  let parts = 0;
  function before(next: State, expression: Expression): State {
    if (++parts > MAX_PARTS) throw notSupported('this regular expression', `it repeats over ${MAX_PARTS} parts`);
    switch (expression.kind) {
      case 'byte':
        return state([next], expression.set);
      case 'place':
        return state([next], undefined, expression.holds);
      case 'all':
        return expression.parts.reduceRight(before, next);
      case 'any':
        return state(expression.parts.map((part) => before(next, part)));
    }
    const { part, least, most } = expression;
    let first = state([next]);
    if (most === Infinity) first.next.push(before(first, part));
    else for (let i = least; i < most; i++) first = state([next, before(first, part)]);
    for (let i = 0; i < least; i++) first = before(first, part);
    return first;
  }
  return before(end, whole);
}

/** A test for whether an expression matches anywhere in a text. Throws Redis's error if it is malformed. */
export function compileExpression(source: Bytes, ignoresCase: boolean): (text: Bytes) => boolean {
  const end = state([]);
  const start = build(parseExpression(source, ignoresCase), end);
  let step = 0;
  return (text) => {
    let reached: State[] = [];
    for (let at = 0; at <= text.length; at++) {
      const following: State[] = [];
      step++;
      for (let each: State | undefined = start; each; each = reached.pop()) {
        if (each === end) return true;
        if (each.seenAt === step) continue;
        each.seenAt = step;
        if (!each.set) {
          if (!each.holds || each.holds(text, at)) reached.push(...each.next);
        } else if (at < text.length && each.set[text.charCodeAt(at)]) following.push(each.next[0]);
      }
      reached = following;
    }
    return false;
  };
}
