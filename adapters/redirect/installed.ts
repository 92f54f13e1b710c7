import { fs, nodeRequire, path, processCache } from '../loader/host';
import { clientAt, mainFileOf, mayBeClient } from '../packages';

// By node_modules folder: the main files of the clients in and below it, as JSON.
const scans = processCache<string>('installed');

function packageFolders(modules: string): string[] {
  if (!fs.existsSync(modules)) return [];
  return fs.readdirSync(modules, { withFileTypes: true }).flatMap((entry) => {
    const folder = path.join(modules, entry.name);
    if (entry.isSymbolicLink()) return fs.existsSync(folder) ? [fs.realpathSync(folder)] : [];
    if (!entry.isDirectory()) return [];
    // A scope, like pnpm's store, is a folder of packages.
    return entry.name.startsWith('@') || entry.name === '.pnpm' ? packageFolders(folder) : [folder];
  });
}

function scan(modules: string): string[] {
  const mains: string[] = [];
  const folders = new Set(packageFolders(modules));
  for (const folder of folders) {
    const client = mayBeClient(folder) ? clientAt(folder) : undefined;
    if (client?.root === folder) mains.push(mainFileOf(client));
    for (const nested of packageFolders(path.join(folder, 'node_modules'))) folders.add(nested);
  }
  return mains;
}

/** The main file of every copy of a client that these files, or the packages they use, could load. */
export function findInstalledClients(files: string[]): Set<string> {
  const searched = new Set(files.flatMap((file) => nodeRequire(file).resolve.paths('redis') ?? []));
  return new Set(
    [...searched].flatMap((modules) => {
      let found = scans.get(modules);
      if (found === undefined) {
        found = JSON.stringify(fs.existsSync(modules) ? scan(fs.realpathSync(modules)) : []);
        scans.set(modules, found);
      }
      return JSON.parse(found) as string[];
    }),
  );
}
