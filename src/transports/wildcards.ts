import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, parse, sep } from 'node:path';
import { globMatches } from '../data/glob';
import { fromText, toText } from '../protocol/bytes';
import { attempt, unless } from './failure';

export const hasWildcard = (path: string): boolean => /[*?[]/.test(path);

/** A path that leads nowhere matches nothing; any other failure is reported. */
const look = <T>(path: string, read: (path: string) => T): T | undefined =>
  attempt(`read ${path}`, () => unless(['ENOENT', 'ENOTDIR'], () => read(path)));

function namesIn(folder: string, part: string): string[] {
  if (!hasWildcard(part)) return [part];
  const pattern = fromText(part.replaceAll('[!', '[^'));
  const names = look(folder || '.', (path) => readdirSync(path)) ?? [];
  return names.filter((name) => (name[0] !== '.' || part[0] === '.') && globMatches(pattern, fromText(name)));
}

/** The files that a shell's pattern names, in the order of their bytes. A relative one starts from `folder`. */
export function filesMatching(pattern: string, folder: string): string[] {
  const { root } = parse(pattern);
  let paths = [isAbsolute(pattern) ? root : folder && folder + sep];
  for (const part of pattern.slice(root.length).split(sep === '/' ? '/' : /[\\/]/))
    paths = paths.flatMap((parent) => namesIn(parent, part).map((name) => parent + name + sep));
  const files = paths.map((path) => path.slice(0, -1)).filter((path) => look(path, (at) => statSync(at).isFile()));
  return files.map(fromText).sort().map(toText);
}
