import { AGGREGATIONS, FILTERS, timeSeriesFamily } from '../time-series-family';

export default timeSeriesFamily({
  chunkSizes: '48 48 56 64',
  aggregations: AGGREGATIONS,
  filters: FILTERS,
  deletes: false,
});
