import { AGGREGATIONS, FILTERS, timeSeriesFamily } from '../time-series-family';

export default timeSeriesFamily({ chunkSizes: '4096', aggregations: AGGREGATIONS, filters: FILTERS, deletes: true });
