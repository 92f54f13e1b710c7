// With the network gone, a few small things in the clients take much of their time. Each is given a quicker
// equivalent. A rewrite stays on its line, for the sake of stack traces, and does nothing where its text is not found.
import type { Rewrite } from '../loader/realm';

/** V8 copies a prototype's layout for each of the hundreds of methods added to it, unless a deletion has made it a table. */
const beforeFilling = (prototype: string): string =>
  `${prototype}.$$a = ${prototype}.$$b = 0; delete ${prototype}.$$a; delete ${prototype}.$$b; $&`;

/** By file name: the text to find, and what takes its place. */
const REWRITES: Readonly<Record<string, [string | RegExp, string][]>> = {
  // ioredis
  'Command.js': [
    ['args.flat()', '(args.includes(undefined) || args.some(Array.isArray) ? args.flat() : args.slice())'],
  ],
  'Commander.js': [[/^commands\.forEach\(/m, beforeFilling('Commander.prototype')]],
  // A new getter for each pipeline keeps all of its commands alive until a full garbage collection.
  'Pipeline.js': [[/get: (function \(\) \{\s*return )_this(\._queue\.length;)/, 'get: exports.lengthOf ??= $1this$2']],
  // node-redis
  'commander.js': [
    [/for \(.*\) \{\s*Class\.prototype\[name\] = createCommand/, beforeFilling('Class.prototype')],
    [/for \(.*\) \{\s*BaseClass\.prototype\[name\] = /, beforeFilling('BaseClass.prototype')],
  ],
};

export const speedUp: Rewrite = (name, source) =>
  (REWRITES[name] ?? []).reduce((text, [slow, quick]) => text.replace(slow, quick), source);
