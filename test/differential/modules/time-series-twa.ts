import { timeSeriesFamily } from '../time-series-family';

export default timeSeriesFamily({
  chunkSizes: '4096',
  aggregations: 'twa twa twa sum',
  filters: '',
  deletes: true,
  sparesTwa: true,
});
