const words = (line: string) => line.trim().split(/\s+/);

/** Indexes with every option that a file keeps, and some documents. */
export const EVERY_OPTION = [
  `FT.CREATE hashes PREFIX 2 a: b: FILTER @n>1 LANGUAGE french LANGUAGE_FIELD lang SCORE 0.5 SCORE_FIELD rank
    PAYLOAD_FIELD load STOPWORDS 2 Zed ab TEMPORARY 777 INDEXALL ENABLE MAXTEXTFIELDS NOFREQS NOHL SKIPINITIALSCAN SCHEMA
    t AS title TEXT WEIGHT 2.5 WITHSUFFIXTRIE INDEXEMPTY INDEXMISSING SORTABLE UNF  u TEXT NOSTEM PHONETIC dm:en
    w TEXT NOINDEX SORTABLE  g TAG SEPARATOR ; CASESENSITIVE  n NUMERIC SORTABLE  l GEO  s GEOSHAPE FLAT  z GEOSHAPE
    f VECTOR FLAT 10 TYPE FLOAT64 DIM 2 DISTANCE_METRIC IP INITIAL_CAP 33 BLOCK_SIZE 44
    h VECTOR HNSW 12 TYPE FLOAT16 DIM 2 DISTANCE_METRIC COSINE M 11 EF_CONSTRUCTION 22 EF_RUNTIME 33`,
  `FT.CREATE documents ON JSON NOOFFSETS NOFIELDS SKIPINITIALSCAN SCHEMA $.notes[*] AS notes TEXT  $.tag AS tag TAG
    $.parts[*] AS parts VECTOR FLAT 6 TYPE INT8 DIM 2 DISTANCE_METRIC L2`,
  'FT.ALIASADD live hashes',
  'FT.SYNUPDATE hashes horses SKIPINITIALSCAN cheval poney',
  'FT.DICTADD names ann bob',
  'FT.SUGADD typed harbour 2 PAYLOAD port',
  'FT.SUGADD typed harp 1',
  'HSET a:1 t cheval u John g A;b n 2 load xy',
  'HSET b:1 t ab n 1',
  'JSON.SET j $ {"notes":["one","two"],"tag":"x,y","parts":[[1,2],[3,4]]}',
].map(words);

const DEFINITION = "local info = redis.call('FT.INFO', ARGV[1]) return {unpack(info, 1, 10)}";

/** What shows all of that. */
export const READS = [
  ['EVAL', DEFINITION, '0', 'hashes'],
  ['EVAL', DEFINITION, '0', 'documents'],
  ...[
    'FT.SEARCH live poney WITHSCORES WITHPAYLOADS SCORER DOCSCORE',
    'FT.SEARCH hashes @u:jon@g:{A} NOCONTENT',
    'FT.EXPLAIN hashes zed|chevaux',
    'FT.SEARCH documents two@tag:{x\\,y}',
    'FT.SEARCH documents @parts:[VECTOR_RANGE,0,$v] NOCONTENT PARAMS 2 v \x03\x04 DIALECT 2',
    'FT.DICTDUMP names',
    'FT.SUGGET typed har WITHSCORES WITHPAYLOADS',
  ].map(words),
];
