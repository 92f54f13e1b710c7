// The files of one REDIS_DOUBLE_FILE: the named one, and one beside it for each further address.
import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { format, join, parse } from 'node:path';
import { fromText, toText } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { readProperties } from '../rdb/read-file';
import { versionOf } from './draft';
import { attempt } from './failure';
import { withFile } from './load';

/** What a file says of itself. Addresses are spelled as `addressKey` does. */
export interface Label {
  readonly address?: string;
  /** All the addresses of the cluster or the sentinels whose data it holds. */
  readonly members: readonly string[];
  /** The addresses that the application has used at the same time. A file of 0.1 does not say. */
  readonly companions?: readonly string[];
  /** The versions of the files whose data it has taken in. A kill may have come before they were removed. */
  readonly absorbed: readonly string[];
}

export interface Volume {
  path: string;
  readonly label: Label;
  /** When it was written; 0 if it has yet to be. */
  readonly savedAt: number;
}

const PREFIX = 'redis-double-';
const NO_LABEL: Label = { members: [], absorbed: [] };
const ADDRESS_IN_NAME = /\+\d+$|^%2F/;

export function toProperties({ address = '', ...lists }: Label): Map<Bytes, Bytes> {
  const texts = Object.entries(lists).map(([name, list]) => [name, [...new Set(list)].sort().join('\0')]);
  return new Map([['address', address], ...texts].map(([name, text]) => [PREFIX + name, fromText(text)]));
}

function readVolume(path: string): Volume {
  const properties = withFile(path, readProperties);
  const list = (name: string): string[] | undefined =>
    properties
      .get(PREFIX + name)
      ?.split('\0')
      .filter(Boolean)
      .map(toText);
  const label = {
    address: list('address')?.[0],
    members: list('members') ?? [],
    companions: list('companions'),
    absorbed: list('absorbed') ?? [],
  };
  return { path, label, savedAt: statSync(path).mtimeMs };
}

export class Shelf {
  readonly main: Volume;
  /** Those that no address has taken yet. */
  readonly free = new Set<Volume>();

  /** Throws if a file is damaged. */
  constructor(
    path: string,
    private readonly mayWrite: () => boolean,
  ) {
    const { dir, name, ext } = parse(path);
    this.main = existsSync(path) ? readVolume(path) : { path, label: NO_LABEL, savedAt: 0 };
    const siblings = (existsSync(dir) ? readdirSync(dir) : [])
      .filter((file) => file.startsWith(`${name}.`) && file.endsWith(ext) && !/\.(tmp|lock)$/.test(file))
      .map((file) => ({ file, middle: file.slice(name.length + 1, file.length - ext.length) }))
      .filter(({ middle }) => ADDRESS_IN_NAME.test(middle))
      .map(({ file, middle }) => ({ middle, volume: readVolume(join(dir, file)) }))
      // `dev.test.cache+6380.rdb` may be a sibling of `dev.test.rdb`, and not of `dev.rdb`.
      .filter(({ middle, volume }) => !middle.endsWith(`.${spell(volume.label.address ?? '')}`))
      .map(({ volume }) => volume);
    const absorbed = [this.main, ...siblings].flatMap(({ label }) => label.absorbed);
    this.free.add(this.main);
    for (const volume of siblings) {
      if (!absorbed.includes(versionOf(volume.path) as string)) this.free.add(volume);
      else if (mayWrite()) rmSync(volume.path);
    }
  }

  /** `dev.rdb` and `cache:6380` give `dev.cache+6380.rdb`. */
  pathFor(address: string): string {
    const { dir, name, ext } = parse(this.main.path);
    return format({ dir, name: `${name}.${spell(address)}`, ext });
  }

  /** An address's own file, or else its cluster's, or else the named file if that is nobody's, or else a new one. */
  find(address: string): Volume {
    const path = this.pathFor(address);
    const free = [...this.free];
    const found =
      free.find((volume) => volume.path === path) ??
      free.find((volume) => volume === this.main && volume.label.address === address) ??
      free.find(({ label }) => label.members.includes(address)) ??
      free.find((volume) => volume === this.main && volume.label.address === undefined);
    if (!found) return { path, label: NO_LABEL, savedAt: 0 };
    // Its name must be free for the address that it had, which may turn out to be a server of its own.
    if (found !== this.main && found.path !== path && this.mayWrite()) {
      attempt(`rename ${found.path}`, () => renameSync(found.path, path));
      found.path = path;
    }
    return found;
  }
}

const spell = (address: string): string => encodeURIComponent(address).replaceAll('%3A', '+');
