import js from '@eslint/js';
import tseslint from 'typescript-eslint';

// Top to bottom. A folder may import from the rows below its own, and never from another folder in its row.
const LAYERS = [
  ['cli'],
  ['transports'],
  ['controls'],
  ['network'],
  ['profiles'],
  ['features'],
  ['types'],
  ['kernel'],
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
  message: 'Only src/transports touches the outside.',
};

const layerRules = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const above = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    const upward = {
      regex: `^(\\.\\./)+(${[...above, '(index|core|redis-double)$'].join('/|')})`,
      message: 'Imports run downward only.',
    };
    const patterns = folder === 'transports' ? [noClients, upward] : [noClients, upward, noOutside];
    return { files: [`src/${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default [
  { ignores: ['**/dist', '**/node_modules', 'bench/generated'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    rules: {
      // A module adds its settings to the kernel's `Config` with an empty interface.
      '@typescript-eslint/no-empty-object-type': ['error', { allowInterfaces: 'with-single-extends' }],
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
  {
    files: ['src/**/*.ts', 'adapters/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'CallExpression[callee.name="require"] > Literal[value=/^\\./]',
          message: 'Import it. What should load on first use goes in src/profiles/heavy.ts.',
        },
        {
          selector: 'ExportNamedDeclaration > VariableDeclaration[kind="let"]',
          message: 'The build passes exports between its files by value. Export a function that reads it.',
        },
      ],
    },
  },
  {
    files: ['adapters/**/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/src/(?!core$)', message: 'Adapters use src/core.ts alone.' }] },
      ],
    },
  },
  {
    // Jest's test files share these layers, so their own globals are not the application's.
    files: [`src/{${LAYERS.slice(LAYERS.findIndex(([folder]) => folder === 'profiles')).flat()}}/**/*.ts`],
    ignores: ['src/data/realms.ts'],
    rules: {
      'no-restricted-globals': ['error', 'globalThis', 'console', 'setTimeout', 'setInterval', 'setImmediate'],
      'no-restricted-properties': ['error', { object: 'process', property: 'env' }],
    },
  },
  ...layerRules,
];
