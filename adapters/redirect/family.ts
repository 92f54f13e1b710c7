// What a process under register tells its children, and what it makes of what its parent has told it.
import { elsewhere, findServersWith, openHost, passedThrough, type Locator } from '../../src/core';
import { inTestRunner, keepOrJoin, readDataFile } from '../data-file';
import { inAva, inJest, inMochaCommand, inVitestOrJasmine } from '../detection';
import { builtin, path, withRealDisk } from '../loader/host';

export const LINK_VARIABLE = 'REDIS_DOUBLE_LINK';

interface Heritage {
  /** The link to the parent's servers, or else why there is none. */
  path?: string;
  failure?: string;
  /** The parent's own values of `RUNNER_MARKS`. */
  marks: (string | null)[];
  passedThrough: string[];
  /** REDIS_DOUBLE_FILE as it was given, and as a whole path. */
  fileName?: string;
  file?: string;
  isSaved: boolean;
}

/** Runners set these for the process of a test file. A test's own children only inherit them. */
const RUNNER_MARKS = [
  'NODE_TEST_CONTEXT',
  'JEST_WORKER_ID',
  'VITEST_WORKER_ID',
  'MOCHA_WORKER_ID',
  'TEST_WORKER_INDEX',
  'CUCUMBER_WORKER_ID',
  'TAP_CHILD_ID',
];

const marks = (): (string | null)[] => RUNNER_MARKS.map((name) => process.env[name] ?? null);

export const threads = builtin('node:worker_threads') as typeof import('node:worker_threads');

function readHeritage(): Heritage | undefined {
  const variable = process.env[LINK_VARIABLE];
  if (variable === 'off') {
    // Its own children share with it.
    delete process.env[LINK_VARIABLE];
    return undefined;
  }
  // A thread may share its parent's variables, and so have none of its own.
  const text = threads.isMainThread ? variable : (threads.getEnvironmentData(LINK_VARIABLE) as string | undefined);
  return text?.startsWith('{') ? (JSON.parse(text) as Heritage) : undefined;
}

const heritage = inJest ? undefined : readHeritage();

/** Register may be loaded ahead of the runner, so this is asked as late as can be. */
const runsTests = ({ marks: inherited }: Heritage): boolean =>
  inVitestOrJasmine() ||
  inAva() ||
  inMochaCommand() ||
  marks().some((mark, index) => mark !== null && mark !== inherited[index]);

const fileName = process.env.REDIS_DOUBLE_FILE || undefined;
/** A child that has only inherited the variable means its parent's file, whatever folder it runs in. */
const hasOwnFile = fileName !== undefined && fileName !== heritage?.fileName;
const file = hasOwnFile ? path.resolve(fileName) : heritage?.file;
/** Whether the servers in use are saved to that file, as a test's never are. */
let isSaved = (): boolean => hasOwnFile && !inTestRunner();

function followParent(parent: Heritage): Locator {
  let isOrphan = false;
  return (lost) => {
    if (runsTests(parent) || (parent.isSaved && inTestRunner())) return void (fileName && file && readDataFile(file));
    if (parent.failure) throw new Error(parent.failure);
    isSaved = () => parent.isSaved;
    isOrphan ||= lost !== undefined;
    return isOrphan && parent.isSaved && file ? keepOrJoin(file, lost) : parent.path;
  };
}

/** Decides whose servers this process uses: its parent's, those of its data file's owner, or its own. */
export function chooseServers(): void {
  passedThrough.push(...(heritage?.passedThrough ?? []));
  if (file && hasOwnFile) {
    // A joiner asks again when it needs a server, as the owner may have ended by then.
    if (keepOrJoin(file) !== undefined) findServersWith((lost) => keepOrJoin(file, lost));
  } else if (heritage) findServersWith(followParent(heritage));
}

/** The value of `LINK_VARIABLE` for a child. */
export const spell = (link: Pick<Heritage, 'path' | 'failure'>): string =>
  JSON.stringify({ ...link, marks: marks(), passedThrough, fileName, file, isSaved: isSaved() });

/** That value for a child that is to share this process's servers, and the host if that is this process. */
export function bequeath(isOver: () => boolean): { text: string; host?: ReturnType<typeof openHost> } {
  try {
    const guest = elsewhere();
    if (guest) return { text: spell({ path: guest.path }) };
    const host = withRealDisk(() => openHost(isOver));
    return { text: spell({ path: host.path }), host };
  } catch (error) {
    // Most children never use Redis, and must start all the same.
    return { text: spell({ failure: (error as Error).message }) };
  }
}
