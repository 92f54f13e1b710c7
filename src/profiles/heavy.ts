// The build leaves what this file imports out of the core, and reads each module's code when `load` is first called.
import inertSettings from '../features/config/inert';
import scripting from '../features/scripting';
import search from '../features/search';
import sort from '../features/sort';
import bitmaps from '../types/bitmap';
import bloom from '../types/bloom';
import countMin from '../types/count-min';
import cuckoo from '../types/cuckoo';
import geo from '../types/geo';
import hyperLogLogs from '../types/hyperloglog';
import json from '../types/json';
import streams from '../types/stream';
import tDigest from '../types/t-digest';
import timeSeries from '../types/time-series';
import topK from '../types/top-k';
import vectorSets from '../types/vector-set';
import type { HeavyModule } from '../kernel/module';

export const HEAVY_TYPES: readonly HeavyModule[] = [
  { name: 'geo', owns: /^geo/, load: () => geo },
  { name: 'stream', owns: /^(x[a-z]+$|\$?stream)/, load: () => streams },
  { name: 'bitmap', owns: /^(bit|[gs]etbit$)/, load: () => bitmaps },
  { name: 'hyperloglog', owns: /^(pf|hll-)/, load: () => hyperLogLogs },
];

export const HEAVY_MODULES: readonly HeavyModule[] = [
  { name: 'sort', owns: /^sort(_ro)?$/, load: () => sort },
  { name: 'scripting', owns: /^((eval|evalsha|fcall)(_ro)?|script|function)$/, load: () => scripting },
  { name: 'json', owns: /^(json\.|\$json(Text)?$|ReJSON-RL$)/, listedAs: ['ReJSON', 80001], load: () => json },
  { name: 'bloom', owns: /^(bf[.-]|\$bloom$|MBbloom--$)/, listedAs: ['bf', 80001], load: () => bloom },
  { name: 'cuckoo', owns: /^(cf[.-]|\$cuckoo$|MBbloomCF$)/, listedAs: ['bf', 80001], load: () => cuckoo },
  { name: 'count-min', owns: /^(cms\.|\$countMin$|CMSk-TYPE$)/, listedAs: ['bf', 80001], load: () => countMin },
  { name: 'top-k', owns: /^(topk\.|\$topK$|TopK-TYPE$)/, listedAs: ['bf', 80001], load: () => topK },
  { name: 't-digest', owns: /^(tdigest\.|\$tDigest$|TDIS-TYPE$)/, listedAs: ['bf', 80001], load: () => tDigest },
  {
    name: 'time-series',
    owns: /^(ts[.-]|\$timeSeries$|TSDB-TYPE$)/,
    listedAs: ['timeseries', 80001],
    load: () => timeSeries,
  },
  {
    name: 'search',
    owns: /^(ft\.|search-|\$suggestions$|trietype0$|module:(ft_index0|scdtype00)$)/,
    listedAs: ['search', 80001],
    load: () => search,
  },
  {
    name: 'vector-sets',
    owns: /^(v[a-z]+|\$vectorSet)$/,
    listedAs: ['vectorset', 1],
    load: () => vectorSets,
  },
  { name: 'inert-settings', load: () => inertSettings },
];
