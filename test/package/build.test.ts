import { expect, test } from 'vitest';
import { toCommonJs } from '../../scripts/to-commonjs';
import { withoutTopLevelLoops } from '../../scripts/top-level-loops';

test('loops leave the top level, and give what they gave', () => {
  const code = `var seen = [];
    for (const n of [1, ...new Set([2, 3])]) seen.push(n);
    var all = [[0], ...seen, ...'ab', { inner: [...seen, ...[[4]]] }, /* a comment */ () => [5, ...seen]];`;
  const result = (text: string) => JSON.stringify(new Function(`${text}; return [all, all.at(-1)()];`)());
  const rewritten = withoutTopLevelLoops(code);
  expect(result(rewritten)).toBe(result(code));
  expect(rewritten).toMatch(/\(\(\) => \{\s*for /);
  expect(rewritten).not.toContain('[0], ...seen');
});

test('a chunk passes plain values, and loads one of Node’s modules when it is first used', () => {
  const code = `import { a as b } from "./chunk.js";\nimport { isIP } from "node:net";
var check = (text) => [b, isIP(text)];\nexport {\n  check as default\n};\n`;
  const required: string[] = [];
  const modules: any = { './chunk.js': { a: 'a' }, 'node:net': { isIP: () => 4 } };
  const exports: any = {};
  new Function('exports', 'require', toCommonJs(code))(exports, (id: string) => (required.push(id), modules[id]));
  expect(required).toEqual(['./chunk.js']);
  expect([Object.getOwnPropertyDescriptor(exports, 'default')!.value(''), exports.default('')]).toEqual([
    ['a', 4],
    ['a', 4],
  ]);
  expect(required).toEqual(['./chunk.js', 'node:net']);
});

test('a chunk loads a heavy part with its own require', () => {
  const code = `import { __require } from "./engine.js";\nvar load = () => __require("./link.js");\nexport {\n  load\n};\n`;
  const modules: any = { './engine.js': { __require: () => 'the engine’s' }, './link.js': 'its own' };
  const exports: any = {};
  new Function('exports', 'require', toCommonJs(code))(exports, (id: string) => modules[id]);
  expect(exports.load()).toBe('its own');
});
