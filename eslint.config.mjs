import js from '@eslint/js';
import tseslint from 'typescript-eslint';

// Top to bottom. A folder may import from the rows below its own, and never from another folder in its row.
const LAYERS = [
  ['cli'],
  ['io'],
  ['testing'],
  ['server'],
  ['commands'],
  ['state'],
  ['lua', 'rdb'],
  ['data'],
  ['protocol'],
];

const noClients = {
  regex: '^(ioredis|iovalkey|redis|@redis/)|(^|/)adapters/',
  message: 'Nothing in src/ imports a client library or an adapter.',
};
const noOutside = {
  regex: '^(node:)?(fs|net|tls|dns|http|https|child_process)(/|$)',
  message: 'Only src/io touches the outside.',
};

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const above = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    const upward = { regex: `^(\\.\\./)+(${[...above, 'index$'].join('/|')})`, message: 'Imports run downward only.' };
    const patterns = folder === 'io' ? [noClients, upward] : [noClients, upward, noOutside];
    return { files: [`src/${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default [
  { ignores: ['**/dist', '**/node_modules', 'bench/generated'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    rules: {
      // `require('./x') as typeof import('./x')` is how a part is loaded on first use.
      '@typescript-eslint/no-require-imports': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      eqeqeq: 'error',
    },
  },
  {
    files: ['src/**/*.ts', 'adapters/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['**/*.{js,cjs,mjs}'], rules: { 'no-undef': 'off' } },
  { files: ['test/**', 'compat-suite/**', 'examples/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  ...layerRules,
];
