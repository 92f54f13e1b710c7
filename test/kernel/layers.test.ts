import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function complaints(filePath, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  return messages.map(({ ruleId }) => ruleId);
}

test.each([
  ['src/kernel/x.ts', '../types/hash'],
  ['src/kernel/commands/x.ts', '../../features/acl'],
  ['src/types/hash/x.ts', '../../features/acl/users'],
  ['src/features/acl/x.ts', '../../profiles/redis-8.0'],
  ['src/network/x.ts', '../controls/faults'],
  ['src/controls/x.ts', '../redis-double'],
  ['src/controls/x.ts', 'node:fs'],
  ['src/rdb/x.ts', '../kernel/server'],
  ['adapters/x.ts', '../src/kernel/server'],
])('%s may not import %s', async (file, id) => {
  expect(await complaints(file, `import '${id}';`)).toEqual(['no-restricted-imports']);
});

test('an import may run downward, and may not be a require', async () => {
  expect(await complaints('src/features/acl/x.ts', "import '../../kernel/server';")).toEqual([]);
  expect(await complaints('src/features/acl/x.ts', "require('./log');")).toEqual(['no-restricted-syntax']);
});
