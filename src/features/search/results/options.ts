import type { Config } from '../../../kernel/config/definitions';
import type { Bytes } from '../../../protocol/reply';
import { METERS_PER_UNIT } from '../../../types/geo/distance';
import { Arguments, badArguments, fail, MISSING, parseArgument } from '../arguments';
import { Node } from '../query/nodes';
import { rangeNode } from '../query/parser';
import type { Decoration } from '../text/highlight';
import { isFlag, parseDialect, parseProjections, Request, type OptionReader, type ShownField } from './request';
import { AGGREGATE_STEPS } from './steps';

const MAX_STRETCH = 10_000;
const GROUPS_IN_SEARCH = 'option `GROUPBY` is mutually exclusive with simple (i.e. search) options';

function readLimit(args: Arguments, request: Request): void {
  if (args.left < 2) fail('LIMIT requires two arguments');
  const complaint = (): string => 'LIMIT needs two numeric arguments';
  const [offset, limit] = [args.integer(complaint), args.integer(complaint)];
  if (limit === 0 && offset > 0) fail('The `offset` of the LIMIT must be 0 when `num` is 0');
  if (limit > request.maxResults) fail(`LIMIT exceeds maximum of ${request.maxResults}`);
  const maxOffset = request.config['search-max-search-results'];
  if (offset > maxOffset) fail(`OFFSET exceeds maximum of ${maxOffset}`);
  Object.assign(request.arrangement, { offset, limit });
}

function readParameters(args: Arguments, request: Request): void {
  const words = args.list(badArguments('PARAMS'));
  if (request.parameters) fail('Multiple PARAMS are not allowed. Parameters can be defined only once');
  if (words.length === 0 || words.length % 2 === 1) fail('Parameters must be specified in PARAM VALUE pairs');
  request.parameters = new Map();
  for (let i = 0; i < words.length; i += 2) {
    if (request.parameters.has(words[i])) fail(`Duplicate parameter \`${words[i]}\``);
    request.parameters.set(words[i], words[i + 1]);
  }
}

function readFormat(args: Arguments, request: Request): void {
  const format = args.next(() => 'Need an argument for FORMAT');
  request.format = format.toUpperCase();
  if (request.format !== 'EXPAND' && request.format !== 'STRING') fail(`FORMAT ${format} is not supported`);
}

/** Redis does not mind a FORMAT that comes later. */
function readDialect(args: Arguments, request: Request): void {
  request.dialect = parseDialect(args);
  if (request.format === 'EXPAND' && request.dialect < 3) fail('EXPAND format requires dialect 3 or greater');
}

function readStretch(args: Arguments, request: Request): void {
  if (args.left === 0) fail('Need an argument for BM25STD_TANH_FACTOR');
  const complaint = (): string => `BM25STD_TANH_FACTOR must be between 1 and ${MAX_STRETCH} inclusive`;
  request.stretch = args.integer(complaint, 1);
  if (request.stretch > MAX_STRETCH) fail(complaint());
}

function readRangeFilter(args: Arguments, request: Request): void {
  if (args.left < 3) fail('FILTER requires 3 arguments');
  const field = args.next();
  const [[min, excludesMin], [max, excludesMax]] = ['lower', 'upper'].map((side) => {
    const text = args.next();
    const isOpen = text.startsWith('(');
    return [parseArgument(text.slice(+isOpen)) ?? fail(`Bad ${side} range: ${text}`), isOpen] as const;
  });
  request.filters.push(rangeNode(field, { min, max, excludesMin, excludesMax }));
}

function readGeoFilter(args: Arguments, request: Request): void {
  if (args.left < 5) fail('GEOFILTER requires 5 arguments');
  const field = args.next();
  const [longitude, latitude, radius] = ['<lon>', '<lat>', '<radius>'].map((name) => args.number(badArguments(name)));
  const written = args.next();
  const unit = written.toLowerCase();
  if (!METERS_PER_UNIT.has(unit)) fail(`Unknown distance unit ${written}`);
  request.filters.push(new Node({ kind: 'circle', field, circle: { longitude, latitude, radius, unit } }));
}

function shownField(request: Request, name: Bytes, path = name): ShownField {
  if (!request.shown.has(name)) request.shown.set(name, { name, path, isReturned: false });
  return request.shown.get(name)!;
}

/** Redis acts on the last RETURN once it has read all the options, so its fields follow those that are decorated. */
function applyReturn(request: Request, words: Bytes[]): void {
  for (const { name, path } of parseProjections(words, 'RETURN', String))
    shownField(request, name, path).isReturned = true;
  if (words.length === 0) request.flags.NOCONTENT = true;
}

/** HIGHLIGHT and SUMMARIZE: an optional list of fields, and then what `read` takes. */
function decorating(word: string, read: (args: Arguments, complaint: () => string) => Decoration): OptionReader {
  return (args, request) => {
    const complaint = (): string => `Bad arguments for ${word}`;
    const fields = args.take('FIELDS') ? args.list(complaint).map((name) => shownField(request, name)) : [];
    const decoration = read(args, complaint);
    for (const target of fields.length > 0 ? fields : [request.decoration]) Object.assign(target, decoration);
    request.isDecorated = true;
  };
}

const readHighlight = decorating('HIGHLIGHT', (args, complaint) => ({
  tags: args.take('TAGS') ? [args.next(complaint), args.next(complaint)] : ['<b>', '</b>'],
}));

const readSummarize = decorating('SUMMARIZE', (args, complaint) => {
  const summary = { fragments: 3, length: 20, separator: '... ' };
  for (;;) {
    if (args.take('FRAGS')) summary.fragments = args.integer(complaint);
    else if (args.take('LEN')) summary.length = args.integer(complaint);
    else if (args.take('SEPARATOR')) summary.separator = args.next(complaint);
    else return { summary };
  }
});

function readSortKey(args: Arguments, { arrangement }: Request): void {
  if (arrangement.keys) fail('Multiple SORTBY steps are not allowed');
  const name = args.next(() => 'Bad SORTBY arguments');
  arrangement.keys = [{ name, isDescending: !args.take('ASC') && args.take('DESC') }];
  if (args.take('MAX')) fail('SORTBY MAX is not supported by FT.SEARCH');
}

const ANYWHERE: Record<string, OptionReader> = {
  LIMIT: readLimit,
  PARAMS: readParameters,
  FORMAT: readFormat,
  BM25STD_TANH_FACTOR: readStretch,
  DIALECT: readDialect,
  // Time stands still within a command, so no query runs out of it.
  TIMEOUT: (args) =>
    args.integer((why) => (why === MISSING ? 'Need argument for TIMEOUT' : 'TIMEOUT requires a non negative integer')),
};

const COMMON: Record<string, OptionReader> = {
  ...ANYWHERE,
  SLOP: (args, request) => (request.slop = args.integer(badArguments('SLOP'), -Infinity)),
  LANGUAGE: (args, request) => (request.language = args.next(badArguments('LANGUAGE'))),
  EXPANDER: (args, request) => (request.expander = args.next(badArguments('EXPANDER'))),
  SCORER: (args, request) => (request.scorer = args.next(badArguments('SCORER'))),
  PAYLOAD: (args, request) => (request.payload = args.next(badArguments('PAYLOAD'))),
  INKEYS: (args, request) => (request.inKeys = args.list(badArguments('INKEYS'))),
  INFIELDS: (args, request) => (request.inFields = args.list(badArguments('INFIELDS'))),
  WITHCOUNT: (_, request) => (request.counts = true),
  WITHOUTCOUNT: (_, request) => (request.counts = false),
};

const readReturn: OptionReader = (args, request) => (request.returned = args.list(badArguments('RETURN')));

const CONTENT = { RETURN: readReturn, HIGHLIGHT: readHighlight, SUMMARIZE: readSummarize };

const onlyInSearch = (word: string) => (): never => fail(`${word} is not supported on FT.AGGREGATE`);

const SEARCH_STEPS = { ...AGGREGATE_STEPS, SORTBY: readSortKey, GROUPBY: () => fail(GROUPS_IN_SEARCH) };

const SEARCH = new Map<string, OptionReader>(
  Object.entries({
    ...COMMON,
    ...CONTENT,
    ...SEARCH_STEPS,
    FILTER: readRangeFilter,
    GEOFILTER: readGeoFilter,
  }),
);

const AGGREGATE = new Map<string, OptionReader>(
  Object.entries({
    ...COMMON,
    ...AGGREGATE_STEPS,
    ...Object.fromEntries(Object.keys(CONTENT).map((word) => [word, onlyInSearch(word)])),
  }),
);

const OPTIONS = { search: SEARCH, aggregate: AGGREGATE, explain: new Map([...AGGREGATE, ...Object.entries(CONTENT)]) };

/** All that is known once a LOAD, GROUPBY, APPLY or FILTER has begun a pipeline. */
const IN_PIPELINE = new Map(Object.entries({ ...ANYWHERE, ...AGGREGATE_STEPS }));
const IN_SEARCH_PIPELINE = new Map(Object.entries({ ...ANYWHERE, ...SEARCH_STEPS }));

export type Purpose = keyof typeof OPTIONS;

/** Takes the query and all that follows it. */
export function parseRequest(words: Bytes[], purpose: Purpose, config: Config): Request {
  const isSearch = purpose === 'search';
  const inPipeline = isSearch ? IN_SEARCH_PIPELINE : IN_PIPELINE;
  const args = new Arguments(words);
  const request = new Request(
    args.next(() => 'No query string provided'),
    isSearch,
    config,
  );
  while (args.left > 0) {
    const written = args.next();
    const word = written.toUpperCase();
    const read = (request.hasPipeline ? inPipeline : OPTIONS[purpose]).get(word);
    if (read) read(args, request);
    else if (!request.hasPipeline && isFlag(word)) request.flags[word] = true;
    else {
      // A RETURN whose count is too low leaves a word over, and is the fault that Redis names.
      if (request.returned) applyReturn(request, request.returned);
      fail(`Unknown argument \`${written}\` at position ${args.at - 1} for <main>`);
    }
  }
  if (request.flags.EXPLAINSCORE && !request.flags.WITHSCORES) fail('EXPLAINSCORE must be accompanied with WITHSCORES');
  if (isSearch && request.flags.ADDSCORES) fail('ADDSCORES is not supported on FT.SEARCH');
  if (request.returned) applyReturn(request, request.returned);
  return request;
}
