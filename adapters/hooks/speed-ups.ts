// With the network gone, two small things in ioredis take a third of a command's time. Each is given a quicker
// equivalent. A rewrite stays on its line, for the sake of stack traces, and does nothing where its text is not found.
import type { Rewrite } from '../loader/realm';

const REWRITES: Readonly<Record<string, [string | RegExp, string][]>> = {
  'Command.js': [
    ['args.flat()', '(args.includes(undefined) || args.some(Array.isArray) ? args.flat() : args.slice())'],
  ],
  // A new getter for each pipeline keeps all of its commands alive until a full garbage collection.
  'Pipeline.js': [
    [
      /get: function \(\) \{(\s*)return _this\._queue\.length;(\s*)\}/,
      'get: exports.lengthOf ??= function () {$1return this._queue.length;$2}',
    ],
  ],
};

export const speedUpIoredis: Rewrite = (name, source) =>
  (REWRITES[name] ?? []).reduce((text, [slow, quick]) => text.replace(slow, quick), source);
