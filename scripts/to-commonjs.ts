// esbuild splits only ES modules, so each chunk is turned into CommonJS afterwards, in the form that loads soonest.
import { transformSync } from 'esbuild';

const CHUNK_IMPORT = /^import \{([^}]*)\} from ("\.\.?\/[^"]*");$/gm;
const EXPORTS = /^export \{([^}]*)\};$/m;
/** esbuild's chunks share one `require`, that of the engine. Under Jest, it would load a second copy of the core. */
const SHARED_REQUIRE = /(?<!function )\b__require\(/g;
const NODE_IMPORT = /\b(import_\w+)=(require\("node:[\w/]+"\))/g;

/** A stand-in that loads a module when one of its exports is first wanted, and then gives way to it. */
const LAZY = 'var __lazy=(load)=>new Proxy({},{get:(_,name)=>load()[name]});';

/** Node has loaded these already. */
const IS_PRESENT = /"node:(buffer|events|fs|module|path|timers|url|util)"/;

const renamed = (list: string, spell: (inner: string, outer: string) => string): string =>
  list.replace(/([\w$]+) as ([\w$]+)/g, (_, first: string, second: string) => spell(first, second));

/**
 * Chunks pass each other plain values, since esbuild's getters are slow until V8 has optimised their callers. So no
 * module may export a variable that changes, and the linter sees to that.
 */
export function toCommonJs(code: string): string {
  const plain = code
    .replace(SHARED_REQUIRE, 'require(')
    .replace(
      CHUNK_IMPORT,
      (_, list: string, id: string) => `const {${renamed(list, (a, b) => `${a}: ${b}`)}} = require(${id});`,
    )
    .replace(EXPORTS, (_, list: string) => `Object.assign(exports, {${renamed(list, (a, b) => `${b}: ${a}`)}});`);
  const { code: converted } = transformSync(plain, { format: 'cjs', minifyWhitespace: true, lineLimit: 200 });
  const lazy = converted.replace(NODE_IMPORT, (text, name: string, load: string) =>
    IS_PRESENT.test(load) ? text : `${name}=__lazy(()=>${name}=${load})`,
  );
  return `"use strict";${lazy === converted ? '' : LAZY}${lazy}`;
}
