import type { Client } from '../../../kernel/client';
import { oneLine } from '../../../protocol/bytes';
import { double, status, type Bytes, type Protocol, type Reply } from '../../../protocol/reply';
import { Catalog } from '../catalog';
import { labelled } from '../results/reply';
import type { Definition, Field, FieldFlag, IndexFlag } from '../schema/definition';
import type { Attribute, Failures } from '../store/attribute';
import type { SearchIndex } from '../store/search-index';

const SHOWN_OPTIONS: IndexFlag[] = ['NOFREQS', 'NOFIELDS', 'NOOFFSETS', 'NOHL', 'MAXTEXTFIELDS'];

// prettier-ignore
const SHOWN_FLAGS: FieldFlag[] = [
  'CASESENSITIVE', 'SORTABLE', 'UNF', 'NOSTEM', 'NOINDEX', 'WITHSUFFIXTRIE', 'INDEXEMPTY', 'INDEXMISSING',
];

const word = (text: Bytes): Reply => status(oneLine(text));
const wordIf = (text: Bytes | undefined): Reply | undefined => (text === undefined ? undefined : word(text));

/** Redis's figures for its own memory and its collector, which have no meaning here. */
const zeros = (names: string): Record<string, Reply> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, double(0)]));

const ratio = (a: number, b: number): Reply => double(Math.fround(a / b));

function describeDefinition(definition: Definition): Reply {
  return labelled({
    key_type: word(definition.keyType),
    prefixes: definition.prefixes.map(word),
    filter: wordIf(definition.filter),
    default_language: definition.language === 'english' ? undefined : word(definition.language),
    language_field: wordIf(definition.languageField),
    default_score: definition.score === 0 ? undefined : double(definition.score),
    score_field: wordIf(definition.scoreField),
    payload_field: wordIf(definition.payloadField),
    indexes_all: word(`${definition.indexesAll}`),
  });
}

function describeField({ path, name, type, flags, weight, separator, vector }: Field, protocol: Protocol): Reply {
  const graph = vector?.algorithm === 'HNSW' ? vector.tuning : undefined;
  const shown = SHOWN_FLAGS.filter((flag) => flags.has(flag)).map(word);
  const entries = {
    identifier: word(path),
    attribute: word(name),
    type: word(type),
    WEIGHT: type === 'TEXT' ? double(weight) : undefined,
    SEPARATOR: type === 'TAG' ? word(separator) : undefined,
    coord_system: type === 'GEOSHAPE' ? word(flags.has('FLAT') ? 'FLAT' : 'SPHERICAL') : undefined,
    algorithm: wordIf(vector?.algorithm),
    data_type: wordIf(vector?.type),
    dim: vector?.dimensions,
    distance_metric: wordIf(vector?.metric),
    M: graph?.M,
    ef_construction: graph?.EF_CONSTRUCTION,
  };
  return protocol === 3 ? labelled({ ...entries, flags: shown }) : [...labelled(entries).items, ...shown];
}

const describeFailures = ({ count, message, key }: Failures): Record<string, Reply> => ({
  'indexing failures': count,
  'last indexing error': word(message),
  'last indexing error key': key,
});

function fieldStatistics({ field, failures }: Attribute): Reply {
  return labelled({
    identifier: word(field.path),
    attribute: word(field.name),
    'Index Errors': labelled(describeFailures(failures)),
    ...(field.vector && { memory: 0, marked_deleted: 0 }),
  });
}

function describeContents({ byKey, arrivals, text, attributes }: SearchIndex): Record<string, Reply> {
  const records = attributes.reduce((sum, { store }) => sum + (store.records ?? 0), text.terms.records);
  return {
    num_docs: byKey.size,
    max_doc_id: arrivals,
    num_terms: text.terms.size - (text.terms.get('') ? 1 : 0),
    num_records: records,
    ...zeros('inverted_sz_mb vector_index_sz_mb'),
    total_inverted_index_blocks: 0,
    ...zeros(`offset_vectors_sz_mb doc_table_size_mb sortable_values_size_mb key_table_size_mb tag_overhead_sz_mb
      text_overhead_sz_mb total_index_memory_sz_mb geoshapes_sz_mb`),
    records_per_doc_avg: ratio(records, byKey.size),
    ...zeros('bytes_per_record_avg offsets_per_term_avg offset_bits_per_record_avg'),
  };
}

export function info(client: Client, [, name]: Bytes[]): Reply {
  const catalog = Catalog.of(client);
  const index = Catalog.indexFor(client, name);
  const { definition, failures } = index;
  const cursorCount = catalog.cursors.list().length;
  return labelled({
    index_name: word(definition.name),
    index_options: SHOWN_OPTIONS.filter((flag) => definition.flags.has(flag)).map(word),
    index_definition: describeDefinition(definition),
    attributes: definition.fields.map((field) => describeField(field, client.protocol)),
    ...describeContents(index),
    hash_indexing_failures: failures.count,
    total_indexing_time: double(0),
    indexing: 0,
    percent_indexed: double(1),
    number_of_uses: index.uses,
    cleaning: 0,
    gc_stats:
      definition.idleLimit !== undefined
        ? undefined
        : labelled({
            ...zeros('bytes_collected total_ms_run total_cycles'),
            average_cycle_time_ms: double(NaN),
            ...zeros('last_run_time_ms gc_numeric_trees_missed gc_blocks_denied'),
          }),
    cursor_stats: labelled({
      global_idle: cursorCount,
      global_total: cursorCount,
      index_capacity: client.server.config['search-index-cursor-limit'],
      index_total: catalog.cursors.list(index).length,
    }),
    stopwords_list: definition.stopWords && [...definition.stopWords],
    dialect_stats: labelled(Object.fromEntries([1, 2, 3, 4].map((n) => [`dialect_${n}`, +index.dialectsUsed.has(n)]))),
    'Index Errors': labelled({ ...describeFailures(failures), 'background indexing status': word('OK') }),
    'field statistics': index.attributes.map(fieldStatistics),
  });
}
