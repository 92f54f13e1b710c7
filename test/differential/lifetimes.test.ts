import { expect, test } from 'vitest';
import { showLoosely, type Looser } from '../../compat-suite/harness/looser';
import { deadline, remaining } from './lifetimes';

const shown = (looser: Looser, numbers: number[]) =>
  new Set(numbers.map((number) => showLoosely({ type: ':', text: `${number}` }, [looser]))).size;

test('deadlines and lifetimes may differ by a moment, but by no more', () => {
  const fromNow = (...seconds: number[]) => seconds.map((each) => Date.now() + each * 1000);
  expect(shown(deadline, fromNow(10_000, 9_999))).toBe(1);
  expect(shown(deadline, fromNow(0, 9_960, 10_000, 10_010, 20_000))).toBe(5);
  expect(shown(remaining, [10_000, 9_999])).toBe(1);
  expect(shown(remaining, [10_000, 9_960, 20_000, 10_000_000])).toBe(4);
});
