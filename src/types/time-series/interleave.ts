import type { Sample, Time } from './time';

interface Cursor {
  readonly samples: readonly Sample[];
  at: number;
  time: Time;
}

/**
 * The samples of several series in order of time, by way of a binary heap. How it breaks ties decides the order in
 * which values are added up, and so the last digits of a reducer's result.
 */
export function interleave(lists: readonly (readonly Sample[])[]): Sample[] {
  const heap: Cursor[] = [];
  const merged: Sample[] = [];
  for (const samples of lists) if (samples.length > 0) push(heap, { samples, at: 0, time: samples[0][0] });
  while (heap.length > 0) {
    const cursor = pop(heap);
    merged.push(cursor.samples[cursor.at++]);
    if (cursor.at === cursor.samples.length) continue;
    cursor.time = cursor.samples[cursor.at][0];
    push(heap, cursor);
  }
  return merged;
}

/** A cursor does not rise past an equal one. */
function push(heap: Cursor[], cursor: Cursor): void {
  let place = heap.length;
  for (; place > 0 && cursor.time < heap[(place - 1) >> 1].time; place = (place - 1) >> 1) {
    heap[place] = heap[(place - 1) >> 1];
  }
  heap[place] = cursor;
}

/** The last cursor sinks from the top, past equal ones too, and to the right when the children are equal. */
function pop(heap: Cursor[]): Cursor {
  const first = heap[0];
  const last = heap.pop()!;
  if (heap.length === 0) return first;
  let place = 0;
  for (let child = 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && heap[child + 1].time <= heap[child].time) child++;
    if (last.time < heap[child].time) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = last;
  return first;
}
