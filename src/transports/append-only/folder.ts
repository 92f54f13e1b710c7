// Redis's `appendonlydir`: a manifest that names one base file, and the incremental files that follow it.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Server } from '../../kernel/server';
import { fromText, toText } from '../../protocol/bytes';
import { quote, splitWords } from '../../protocol/inline';
import { writtenByAnother } from '../data-file';
import { Draft, removeAbandonedDrafts, versionOf } from '../draft';
import { attempt } from '../failure';
import { withFile } from '../load';
import { Replay } from './replay';

interface Part {
  readonly path: string;
  readonly sequence: number;
  /** Base, incremental, or history that is no longer needed. */
  readonly type: 'b' | 'i' | 'h';
}

function parseManifest(path: string): Part[] {
  const lines = readFileSync(path, 'latin1').split(/\r?\n/);
  const parts = lines.flatMap((line, index): Part | [] => {
    if (/^(#|\s*$)/.test(line)) return [];
    const words = splitWords(line) ?? [];
    const [name, sequence, type] = ['file', 'seq', 'type'].map(
      (key) => words.find((_, at) => at % 2 === 1 && words[at - 1] === key) ?? '',
    );
    if (!/^[^/\\]+$/.test(name) || !/^\d+$/.test(sequence) || (type !== 'b' && type !== 'i' && type !== 'h'))
      throw new Error(`line ${index + 1} is not that of a manifest`);
    return { path: join(dirname(path), toText(name)), sequence: Number(sequence), type };
  });
  if (parts.every(({ type }) => type === 'h')) throw new Error('it names no file');
  return parts.sort((a, b) => Number(b.type === 'b') - Number(a.type === 'b'));
}

function replace(path: string, chunks: readonly Buffer[], model: string): void {
  const draft = new Draft(path, model);
  try {
    draft.writeSync(chunks);
    draft.commit(path);
  } finally {
    draft.discard();
  }
}

/** Loads all that Redis writes there. It writes only a base file, which holds everything. */
export class AppendOnlyFolder {
  readonly manifest: string;
  private parts: Part[] = [];
  private version = '';

  /** `name` is the setting `appendfilename`. Before 7.0 Redis looks only for a single log of that name, beside the folder. */
  constructor(
    readonly path: string,
    private readonly name: string,
    private readonly writesSingleLog: boolean,
  ) {
    this.manifest = join(path, `${name}.manifest`);
  }

  /** The files with data, in order. */
  get files(): string[] {
    return this.parts.filter(({ type }) => type !== 'h').map(({ path }) => path);
  }

  /** Redis always keeps an incremental file, or had a single log before 7.0. */
  get isWrittenByRedis(): boolean {
    return this.parts.some(({ type }) => type === 'i');
  }

  /** When its data last changed; 0 if it has none. */
  get savedAt(): number {
    return Math.max(0, ...this.files.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  }

  /** Finds what is there now, which `write` may then replace. */
  survey(): void {
    const { single } = this;
    if (existsSync(this.manifest)) this.parts = attempt(`load ${this.manifest}`, () => parseManifest(this.manifest));
    else this.parts = existsSync(single) ? [{ path: single, sequence: 1, type: 'i' }] : [];
    this.version = this.currentVersion();
  }

  /** If it throws, the server is unchanged. */
  load(server: Server, report: (line: string) => void): void {
    const replay = new Replay(server);
    for (const path of this.files) {
      withFile(path, (bytes) => {
        if (replay.read(bytes)) return;
        if (path !== this.files.at(-1) || !server.config['aof-load-truncated']) throw new Error('it is cut short');
        report(`redis-double: ${path} ends in the middle of a command or a transaction, which is left out`);
      });
    }
    replay.finish();
  }

  copyTo(folder: string): void {
    mkdirSync(folder);
    for (const path of [this.manifest, ...this.files])
      if (existsSync(path)) copyFileSync(path, join(folder, basename(path)));
  }

  /** Makes an RDB file's bytes all that it holds, in one step. New files get the permissions of `model`. */
  write(chunks: readonly Buffer[], model: string): void {
    const isThere = existsSync(this.manifest);
    if ((isThere || existsSync(this.single)) && this.currentVersion() !== this.version)
      throw writtenByAnother(this.path);
    const before = this.parts;
    const [first] = before;
    try {
      if (this.writesSingleLog && !isThere) return replace(this.single, chunks, first?.path ?? model);
      if (isThere && before.length === 1 && first.type === 'b' && first.path.endsWith('.rdb')) {
        removeAbandonedDrafts(first.path);
        return replace(first.path, chunks, first.path);
      }
      const sequence = Math.max(0, ...before.map((part) => part.sequence)) + 1;
      const base = `${this.name}.${sequence}.base.rdb`;
      const word = /^[!#-&(-[\]-~]+$/.test(base) ? base : quote(fromText(base));
      mkdirSync(this.path, { recursive: true });
      for (const name of [base, basename(this.manifest)]) removeAbandonedDrafts(join(this.path, name));
      replace(join(this.path, base), chunks, first?.path ?? model);
      replace(this.manifest, [Buffer.from(`file ${word} seq ${sequence} type b\n`)], this.manifest);
      for (const { path } of before) if (path !== join(this.path, base)) rmSync(path, { force: true });
    } finally {
      this.survey();
    }
  }

  private get single(): string {
    return join(dirname(this.path), this.name);
  }

  private currentVersion(): string {
    return [this.manifest, ...this.files].map(versionOf).join();
  }
}
