import type { SettingDefinition } from '../../kernel/config/definitions';
import { choice, text, whole, yesOrNo } from '../../kernel/config/kinds';

export const MAX_DIALECT = 4;

const UINT32_MAX = 2 ** 32 - 1;

/** `formerly` is its name in FT.CONFIG. */
export interface SearchSetting extends SettingDefinition {
  readonly formerly: string;
}

type Of<Value> = SearchSetting & { readonly initial: Value };

const number = (formerly: string, initial: number, min = 1, max?: number): Of<number> => ({
  formerly,
  initial,
  kind: whole(min, max),
});

const toggle = (formerly: string, initial: boolean): Of<boolean> => ({ formerly, initial, kind: yesOrNo });

const fixed = <T extends SearchSetting>(setting: T): T => ({ ...setting, access: 'immutable' });

const inert = <T extends SearchSetting>(setting: T): T => ({ ...setting, isInert: true });

/** In the order that FT.CONFIG lists them. */
export const SETTINGS = {
  'search-ext-load': inert(fixed({ formerly: 'EXTLOAD', kind: text })),
  'search-no-gc': inert(fixed(toggle('NOGC', false))),
  'search-min-prefix': number('MINPREFIX', 2),
  'search-min-stem-len': number('MINSTEMLEN', 4, 2, UINT32_MAX),
  'search-fork-gc-sleep-before-exit': inert(number('FORKGC_SLEEP_BEFORE_EXIT', 0, 0)),
  'search-max-doctablesize': inert(fixed(number('MAXDOCTABLESIZE', 1_000_000, 1, 100_000_000))),
  'search-max-search-results': number('MAXSEARCHRESULTS', 1_000_000, 0, 2 ** 31),
  'search-max-aggregate-results': number('MAXAGGREGATERESULTS', 2 ** 31, 0, 2 ** 31),
  'search-max-prefix-expansions': number('MAXPREFIXEXPANSIONS', 200),
  'search-timeout': inert(number('TIMEOUT', 500)),
  'search-workers': inert(number('WORKERS', 0, 0, 16)),
  'search-min-operation-workers': inert(number('MIN_OPERATION_WORKERS', 4, 1, 16)),
  'search-tiered-hnsw-buffer-limit': inert(fixed(number('TIERED_HNSW_BUFFER_LIMIT', 1024, 0))),
  'search-workers-priority-bias-threshold': inert(fixed(number('WORKERS_PRIORITY_BIAS_THRESHOLD', 1, 0))),
  'search-friso-ini': inert(fixed({ formerly: 'FRISOINI', kind: text })),
  'search-on-timeout': inert({ formerly: 'ON_TIMEOUT', kind: choice('return fail'), initial: 'return' }),
  'search-gc-scan-size': inert(fixed(number('GCSCANSIZE', 100))),
  'search-min-phonetic-term-len': number('MIN_PHONETIC_TERM_LEN', 3),
  'search-fork-gc-run-interval': number('FORK_GC_RUN_INTERVAL', 30),
  'search-fork-gc-clean-threshold': number('FORK_GC_CLEAN_THRESHOLD', 100),
  'search-fork-gc-retry-interval': inert(number('FORK_GC_RETRY_INTERVAL', 5)),
  'search-union-iterator-heap': inert(number('UNION_ITERATOR_HEAP', 20)),
  'search-cursor-max-idle': number('CURSOR_MAX_IDLE', 300_000),
  'search-index-cursor-limit': number('INDEX_CURSOR_LIMIT', 128, 0),
  'search-no-mem-pools': inert(fixed(toggle('NO_MEM_POOLS', false))),
  'search-partial-indexed-docs': inert(fixed(toggle('PARTIAL_INDEXED_DOCS', false))),
  'search-_numeric-compress': inert(toggle('_NUMERIC_COMPRESS', false)),
  'search-_free-resource-on-thread': inert(toggle('_FREE_RESOURCE_ON_THREAD', true)),
  'search-_print-profile-clock': inert(toggle('_PRINT_PROFILE_CLOCK', true)),
  'search-raw-docid-encoding': inert(fixed(toggle('RAW_DOCID_ENCODING', false))),
  'search-_numeric-ranges-parents': inert(number('_NUMERIC_RANGES_PARENTS', 0, 0, 2)),
  'search-default-dialect': number('DEFAULT_DIALECT', 1, 1, MAX_DIALECT),
  'search-vss-max-resize': inert(number('VSS_MAX_RESIZE', 0, 0, UINT32_MAX)),
  'search-multi-text-slop': fixed(number('MULTI_TEXT_SLOP', 100, 1, UINT32_MAX)),
  'search-bg-index-sleep-gap': inert(fixed(number('BG_INDEX_SLEEP_GAP', 100, 1, UINT32_MAX))),
  'search-_prioritize-intersect-union-children': inert(toggle('_PRIORITIZE_INTERSECT_UNION_CHILDREN', false)),
  'search-enable-unstable-features': inert(toggle('ENABLE_UNSTABLE_FEATURES', false)),
  'search-_bg-index-mem-pct-thr': inert(number('_BG_INDEX_MEM_PCT_THR', 100, 0, 100)),
  'search-bm25std-tanh-factor': number('BM25STD_TANH_FACTOR', 4, 1, 10_000),
} satisfies Record<string, SearchSetting>;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}
