import { fs, path, processCache } from './loader/host';
import { resolve } from './loader/resolve';

/** Clients of one family share their way of connecting and their options. */
type ClientFamily = 'ioredis' | 'node-redis' | 'upstash';

interface Package {
  readonly name: string;
  readonly version: string;
  readonly root: string;
}

export interface ClientPackage extends Package {
  readonly family: ClientFamily;
}

const CLIENTS = new Map<string, { family: ClientFamily; majors: number[] }>([
  ['ioredis', { family: 'ioredis', majors: [4, 5, 6] }],
  ['iovalkey', { family: 'ioredis', majors: [0] }],
  ['redis', { family: 'node-redis', majors: [3, 4, 5, 6] }],
  ['@redis/client', { family: 'node-redis', majors: [1, 5, 6] }],
  ['@node-redis/client', { family: 'node-redis', majors: [1] }],
  ['@upstash/redis', { family: 'upstash', majors: [1] }],
]);

/** The newest minor version of each major one whose internals were checked. */
const CHECKED: Readonly<Record<string, number>> = {
  'ioredis 5': 11,
  'ioredis 6': 2,
  'iovalkey 0': 4,
  '@redis/client 5': 12,
  '@redis/client 6': 4,
  '@redis/search 6': 4,
};

export function isChecked({ name, version }: Pick<Package, 'name' | 'version'>): boolean {
  const [major, minor] = version.split('.');
  return Number(minor) <= CHECKED[`${name} ${major}`];
}

const INSTALLED_PACKAGE = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
/** Without a node_modules, Deno keeps a package in its cache, at npm/REGISTRY/NAME/VERSION. */
const CACHED_BY_DENO = /^.*[\\/]npm[\\/].+?[\\/]\d+\.\d+\.\d[^\\/]*/;

// By package folder: its name and version, on a line each.
const manifests = processCache<string>('manifests');

function readManifest(root: string): string {
  try {
    const { name, version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8')) as Package;
    // Most releases of Upstash's client have a version such as v1.34.3.
    return `${name}\n${String(version).replace(/^v/, '')}`;
  } catch {
    // node_modules also holds caches and generated code.
    return '';
  }
}

/** The installed package that a file or folder is part of, under whatever alias. */
export function packageAt(file: string): Package | undefined {
  const root = (INSTALLED_PACKAGE.exec(file) ?? (process.versions.deno ? CACHED_BY_DENO.exec(file) : null))?.[0];
  if (root === undefined) return undefined;
  let manifest = manifests.get(root);
  if (manifest === undefined) manifests.set(root, (manifest = readManifest(root)));
  const [name, version = ''] = manifest.split('\n');
  return { name, version, root };
}

export function clientAt(file: string): ClientPackage | undefined {
  const found = packageAt(file);
  const family = found && CLIENTS.get(found.name)?.family;
  return family && { ...found, family };
}

export function assertSupported({ name, version, root }: ClientPackage): void {
  const majors = CLIENTS.get(name)?.majors ?? [];
  if (majors.includes(parseInt(version, 10))) return;
  throw new Error(
    `redis-double cannot redirect ${name} ${version} (${root}). It supports these major versions: ${majors.join(', ')}.`,
  );
}

/** Spares reading the manifest of every installed package. */
export const mayBeClient = (file: string): boolean =>
  /redis|valkey/i.test(file.substring(file.lastIndexOf('node_modules')));

export const mainFileOf = ({ root }: ClientPackage): string => resolve('./', path.join(root, 'package.json'));
