import { defineConfig, type Plugin } from 'vitest/config';

/** The source loads heavy parts with `require('./x')`, which Vite leaves to Node. Here they become imports. */
const requireAsImport: Plugin = {
  name: 'require-as-import',
  enforce: 'pre',
  transform(code, id) {
    if (!/\/(src|adapters)\/.*\.ts$/.test(id) || id.includes('/node_modules/')) return undefined;
    let imports = '';
    const body = code.replace(/\brequire\(('\.[^']*')\)/g, (_, path: string, offset: number) => {
      imports += `\nimport * as required${offset} from ${path};`;
      return `required${offset}`;
    });
    return imports === '' ? undefined : { code: body + imports, map: null };
  },
};

export default defineConfig({
  plugins: [requireAsImport],
  test: {
    include: ['test/**/*.test.ts', 'compat-suite/**/*.test.ts'],
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
