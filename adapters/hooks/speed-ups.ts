// With the network gone, a few small things in the clients take much of their time. Each is given a quicker
// equivalent. A rewrite stays on its line, for the sake of stack traces, and does nothing where its text is not found.
import { folderOf } from '../loader/host';
import type { Rewrite } from '../loader/realm';
import { isChecked, packageAt } from '../packages';

/** V8 copies a prototype's layout for each of the hundreds of methods added to it, unless a deletion has made it a table. */
const beforeFilling = (prototype: string): string =>
  `${prototype}.$$a = ${prototype}.$$b = 0; delete ${prototype}.$$a; delete ${prototype}.$$b; $&`;

interface SpeedUp {
  /** In lower case, as ioredis 4 has it. */
  file: string;
  slow: string | RegExp;
  quick: string;
  /** Whether it skips code that `slow` does not spell out, and so suits only the versions that were checked. */
  skipsCode?: boolean;
}

/** TypeScript names a module `x_1` only where all that is used of it is its exports. */
const lazyImports = (...ids: string[]): Omit<SpeedUp, 'file'> => ({
  slow: new RegExp(`^(?:const|var) (\\w+_1) = ((?:__importDefault\\()?require\\("(?:${ids.join('|')})"\\)+);`, 'gm'),
  quick: 'var $1 = $$$$lazy.module(() => ($1 = $2));',
});

const SENTINEL = './connectors/SentinelConnector';

const IS_SIMPLE = 'isPlainObject(value) && !Object.hasOwn(value, "__proto__")';

const isLiteral = (value: string): string =>
  `${value} && Object.getPrototypeOf(${value}) === Object.prototype && !Object.hasOwn(${value}, "__proto__")`;

/** A result with so many parts, among them no `values` and a map of fields. */
const isUsualRow = (row: string, parts: number): string =>
  `${isLiteral(row)} && Object.keys(${row}).length === ${parts} && Array.isArray(${row}.values) && ` +
  `${row}.values.length === 0 && ${isLiteral(`${row}.extra_attributes`)}`;

/** The field `$` holds a JSON document, which the client parses. */
const contentOf = (row: string, parse: string): string =>
  `{ ...("$$" in ${row}.extra_attributes ? ${parse}(${row}.extra_attributes) : ${row}.extra_attributes) }`;

export const SPEED_UPS = {
  ioredisArguments: {
    file: 'command.js',
    slow: 'args.flat()',
    quick: '(args.includes(undefined) || args.some(Array.isArray) ? args.flat() : args.slice())',
  },
  ioredisMethods: { file: 'commander.js', slow: /^commands\.forEach\(/m, quick: beforeFilling('Commander.prototype') },
  // A new getter for each pipeline keeps all of its commands alive until a full garbage collection.
  ioredisPipelineLength: {
    file: 'pipeline.js',
    slow: /get: (function \(\) \{\s*return )_this(\._queue\.length;)/,
    quick: 'get: exports.lengthOf ??= $1this$2',
  },
  redis4Methods: {
    file: 'commander.js',
    slow: /for \(.*\) \{\s*BaseClass\.prototype\[name\] = /,
    quick: beforeFilling('BaseClass.prototype'),
  },
  redis5Methods: {
    file: 'commander.js',
    slow: /for \(.*\) \{\s*(if \(.*\) \{\s*)?Class\.prototype\[name\] = /,
    quick: beforeFilling('Class.prototype'),
  },
  // Few commands have any flag, and each is asked for four.
  ioredisFlags: {
    file: 'command.js',
    slow: /^class Command \{[^]*?static checkFlag\(flagName, commandName\) \{/m,
    quick:
      'const $$$$flagged = new Map(); $& let flagged = $$$$flagged.get(commandName); ' +
      'if (flagged === undefined) $$$$flagged.set(commandName, flagged = ' +
      'Object.values(this.getFlagMap()).some((names) => names[commandName.toLowerCase()])); ' +
      'if (!flagged) return false;',
  },
  // Of INFO's hundreds of lines, only a connector of the user's could want more than these.
  ioredisInfoLines: {
    file: 'redis.js',
    slow: 'const lines = res.split("\\r\\n");',
    quick: 'const lines = _this.options.Connector ? res.split("\\r\\n") : res.match(/^(loading|role).*/gm) ?? [];',
  },
  ioredisVersion: { file: 'index.js', slow: 'await fs_1.promises.readFile(', quick: 'await fs_1.readFileSync(' },
  ioredisLazyInIndex: { file: 'index.js', ...lazyImports('./cluster', './ScanStream', './Pipeline', SENTINEL) },
  ioredisLazyInClient: { file: 'redis.js', ...lazyImports('./cluster', './ScanStream', SENTINEL) },
  ioredisLazyInTransaction: { file: 'transaction.js', ...lazyImports('./Pipeline') },
  ioredisLazySentinel: {
    file: 'index.js',
    slow: /^const SentinelConnector_1 = (require\("\.\/SentinelConnector"\));\nexports\.SentinelConnector = .*/m,
    quick: '\nObject.defineProperty(exports, "SentinelConnector", { enumerable: true, get: () => $1.default });',
  },
  ioredisLazyInScript: { file: 'script.js', ...lazyImports('crypto') },
  ioredisLazyCluster: {
    file: 'redis.js',
    slow: /(Redis|this)\.Cluster = cluster_1\.default;/,
    quick:
      'Object.defineProperty($1, "Cluster", { configurable: true, enumerable: true, get: () => cluster_1.default });',
  },
  redis5LazyInPool: { file: 'pool.js', ...lazyImports('node:perf_hooks') },
  redis5LazyInMaintenance: {
    file: 'enterprise-maintenance-manager.js',
    slow: /__importDefault\((require\("node:assert"\))\)(?![^]*node_assert_1\.default[^)])/,
    quick: '{ default: (isTrue, message) => isTrue || $1(isTrue, message) }',
  },
  redis5LazyCommands: {
    file: 'index.js',
    slow: /__importDefault\(require\(("\.\/[A-Z][A-Z\d_-]+")\)\)/g,
    quick: '$$$$lazy.command(__dirname, $1, require)',
  },
  redis5LazyMethods: {
    file: 'commander.js',
    slow: /^function attachConfig\(\{.* createCommand, createModuleCommand, .*\}\) \{/m,
    quick:
      '$& createCommand = $$$$lazy.methods(createCommand); createModuleCommand = $$$$lazy.methods(createModuleCommand);',
  },
  redis5LazyOptions: {
    file: 'single-entry-cache.js',
    slow: 'function serialize(_, value) {',
    quick: '$& value = $$$$lazy.name(value);',
  },
  // Each document of a search's reply is copied about ten times, field by field.
  redis6Copies: {
    file: 'reply-utils.js',
    skipsCode: true,
    slow: /^function mapLikeToObject\(value\) \{/m,
    quick: `$& if (${IS_SIMPLE}) return { ...value };`,
  },
  redis6LookUps: {
    file: 'reply-utils.js',
    skipsCode: true,
    slow: /^(function getMapValue\(value, keys\) \{\s*const object = )(mapLikeToObject\(value\);[^]*?)(const lowerCaseKeyToOriginal)/m,
    quick: `$1${IS_SIMPLE} ? value : $2if (!Object.keys(object).some((own) => keys.some((key) => key.length === own.length))) return; $3`,
  },
  redis6SearchRows: {
    file: 'search.js',
    skipsCode: true,
    slow: /const documents = results\.map\(result => \{(?=\s*const resultMap = )/,
    quick: `$& if (${isUsualRow('result', 3)} && typeof result.id === "string") return { id: result.id, value: ${contentOf('result', 'reply_transformers_1.parseDocumentValue')} };`,
  },
  redis6AggregateRows: {
    file: 'reply-transformers.js',
    skipsCode: true,
    slow: /^function parseAggregateResultRow\(rawRow\) \{/m,
    quick: `$& if (${isUsualRow('rawRow', 2)}) return ${contentOf('rawRow', 'parseDocumentValue')};`,
  },
  redis6Documents: {
    file: 'reply-transformers.js',
    skipsCode: true,
    slow: /^function toCompatObject\(value\) \{(?=\s*const descriptors = \{\};[^]*?return Object\.defineProperties\(\{\}, descriptors\);)/m,
    quick: '$& return { ...value };',
  },
} satisfies Record<string, SpeedUp>;

const byFile = new Map<string, SpeedUp[]>();
for (const each of Object.values<SpeedUp>(SPEED_UPS)) byFile.set(each.file, [...(byFile.get(each.file) ?? []), each]);

export const speedUp: Rewrite = (file, source) => {
  const all = byFile.get(file.slice(folderOf(file).length + 1).toLowerCase());
  if (!all) return source;
  const owner = packageAt(file);
  const suitable = owner && isChecked(owner) ? all : all.filter(({ skipsCode }) => !skipsCode);
  return suitable.reduce((text, { slow, quick }) => text.replace(slow, quick), source);
};
