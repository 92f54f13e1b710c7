import { oneLine } from '../../../protocol/bytes';
import { double, map, status, type Reply } from '../../../protocol/reply';
import { EXHAUSTED, NotMatcher, OptionalMatcher, OrMatcher, WordMatcher, type Matcher } from '../query/matchers';
import type { Prepared } from './prepare';
import { labelled, type Page } from './reply';
import type { Step } from './request';

/** Time stands still within a command. */
const NO_TIME = double(0);

const STAGE_NAMES: Record<Step['kind'], string> = {
  load: 'Loader',
  apply: 'Projector',
  filter: 'Filter',
  group: 'Grouper',
  arrange: 'Sorter',
};

function countMatches(matcher: Matcher): number {
  let count = 0;
  matcher.rewind();
  while (matcher.next() !== EXHAUSTED) count++;
  return count;
}

function describe(matcher: Matcher): Reply {
  const word = matcher instanceof WordMatcher ? matcher : undefined;
  const only =
    matcher instanceof NotMatcher
      ? matcher.denied
      : matcher instanceof OptionalMatcher
        ? matcher.children[0]
        : undefined;
  return labelled({
    Type: status(matcher.type),
    'Query type': matcher instanceof OrMatcher ? status(oneLine(matcher.origin)) : undefined,
    Term: word && status(oneLine(word.postings.text)),
    Time: NO_TIME,
    Counter: countMatches(matcher),
    Size: word?.size,
    'Child iterator': only && describe(only),
    'Child iterators': !only && matcher.children.length > 0 ? matcher.children.map(describe) : undefined,
  });
}

/** The report of FT.PROFILE. An iterator's counter is how many documents it matches, and a later stage's how many rows came out in the end. */
export function profileOf({ plan, request }: Prepared, { rows, warning }: Page): Reply {
  const stages = request.isSearch
    ? [...(request.arrangement.keys ? [] : ['Scorer']), 'Sorter', ...(request.flags.NOCONTENT ? [] : ['Loader'])]
    : request.steps.map(({ kind }) => STAGE_NAMES[kind]);
  const stage = (type: string, count: number): Reply => labelled({ Type: status(type), Time: NO_TIME, Counter: count });
  const shard = labelled({
    'Total profile time': NO_TIME,
    'Parsing time': NO_TIME,
    'Pipeline creation time': NO_TIME,
    Warning: status(oneLine(warning ?? 'None')),
    'Iterators profile': describe(plan.root),
    'Result processors profile': [
      stage('Index', countMatches(plan.root)),
      ...stages.map((type) => stage(type, rows.length)),
    ],
  });
  return labelled({ Shards: [shard], Coordinator: map([]) });
}
