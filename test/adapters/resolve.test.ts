import { createRequire, isBuiltin } from 'node:module';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolve } from '../../adapters/loader/resolve';
import { CLIENTS } from './clients';

const attempt = (find: () => string) => {
  try {
    return find();
  } catch (error: any) {
    return error.code;
  }
};

test.each(['ioredis4', 'iovalkey', ...CLIENTS])('every import in %s leads where Node leads it', (client) => {
  const files = new Set([createRequire(import.meta.filename).resolve(client)]);
  for (const file of files) {
    for (const [, id] of readFileSync(file, 'utf8').matchAll(/\brequire\(['"]([^'"]+)['"]\)/g)) {
      if (isBuiltin(id)) continue;
      const expected = attempt(() => createRequire(file).resolve(id));
      expect(attempt(() => resolve(id, file))).toBe(expected);
      if (expected.endsWith('.js')) files.add(expected);
    }
  }
  expect(files.size).toBeGreaterThan(10);
});
