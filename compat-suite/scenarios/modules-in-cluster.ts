import { commands, needing, on } from '../harness';

// The slots of `b` and `f` differ, and both are on the first node.
export default needing(
  ['json', 'bf', 'timeseries'],
  [
    on(
      'cluster',
      commands(
        'a module does not find a key of another slot, even on the same node',
        `JSON.MSET b $ 1 {b}json $ 2
        JSON.SET f $ 3
        JSON.MGET b {b}json f $
        JSON.MSET b $ 1 f $ 2
        CMS.INITBYDIM {b}all 5 5
        CMS.INITBYDIM {b}hits 5 5
        CMS.INITBYDIM {f}hits 5 5
        CMS.MERGE {b}all 1 {b}hits
        CMS.MERGE {b}all 2 {b}hits {f}hits
        TDIGEST.CREATE {b}ms
        TDIGEST.MERGE {b}merged 1 {b}ms
        TDIGEST.MERGE {f}merged 1 {b}ms
        TS.CREATE {b}raw LABELS kind heat
        TS.CREATE {b}peaks
        TS.CREATE {f}peaks LABELS kind heat
        TS.CREATERULE {b}raw {f}peaks AGGREGATION max 10
        TS.CREATERULE {b}raw {b}peaks AGGREGATION max 10
        TS.MADD {b}raw 1 1 {f}peaks 1 1
        TS.MADD {b}raw 1 1 {b}raw 11 2
        TS.GET {b}peaks
        TS.QUERYINDEX kind=heat`,
      ),
    ),
  ],
);
