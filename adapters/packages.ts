import { fs, path, processCache } from './loader/host';
import { resolve } from './loader/modules';

/** Clients of one family share their way of connecting and their options. */
export type ClientFamily = 'ioredis' | 'node-redis';

export interface ClientPackage {
  readonly name: string;
  readonly version: string;
  readonly family: ClientFamily;
  readonly root: string;
}

const CLIENTS = new Map<string, { family: ClientFamily; majors: number[] }>([
  ['ioredis', { family: 'ioredis', majors: [4, 5, 6] }],
  ['iovalkey', { family: 'ioredis', majors: [0] }],
  ['redis', { family: 'node-redis', majors: [3, 4, 5, 6] }],
  ['@redis/client', { family: 'node-redis', majors: [1, 5, 6] }],
  ['@node-redis/client', { family: 'node-redis', majors: [1] }],
]);

// By folder: the package's name, version and root on a line each, or nothing where no package owns the folder.
const owners = processCache<string>('packages');

function readManifest(folder: string): string | undefined {
  try {
    const { name, version } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')) as ClientPackage;
    return name ? `${name}\n${version}\n${folder}` : undefined;
  } catch {
    return undefined;
  }
}

function ownerOf(folder: string): string {
  let owner = owners.get(folder);
  if (owner === undefined) {
    const parent = path.dirname(folder);
    const atTop = parent === folder || path.basename(folder) === 'node_modules';
    owners.set(folder, (owner = atTop ? '' : (readManifest(folder) ?? ownerOf(parent))));
  }
  return owner;
}

/** The installed Redis client that a folder is part of, under whatever alias. An application's own name counts for nothing. */
export function clientAt(folder: string): ClientPackage | undefined {
  const [name, version, root] = ownerOf(folder).split('\n');
  const family = CLIENTS.get(name)?.family;
  return family && root.includes('node_modules') ? { name, version, family, root } : undefined;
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
  /redis|valkey/i.test(file.slice(file.lastIndexOf('node_modules')));

export const mainFileOf = ({ root }: ClientPackage): string => resolve('./', path.join(root, 'package.json'));
