// Node's resolver takes longer than most of a client's files take to run, so the plain cases are answered here.
import { folderOf, fs, nodeRequire, path, processCache } from './host';

const resolutions = processCache<string>('resolutions');

const NEIGHBOUR = /^((?:\.\.\/)+|\.\/)(\w[\w./-]*)$/;
const PACKAGE_NAME = /^(@[\w-]+\/)?[\w-]+$/;

function findFile(base: string): string | undefined {
  const candidates = /\.js(on)?$/.test(base) ? [base] : [`${base}.js`, `${base}/index.js`];
  return candidates.map((file) => file.replaceAll('/', path.sep)).find((file) => fs.existsSync(file));
}

function findNeighbour(id: string, from: string): string | undefined {
  const [, steps, name] = NEIGHBOUR.exec(id) ?? [];
  if (!steps) return undefined;
  let folder = folderOf(from);
  for (let left = steps.length; left >= '../'.length; left -= '../'.length) folder = folderOf(folder);
  return findFile(`${folder}/${name}`);
}

/** A package that has `exports` is left to Node. */
function findPackage(name: string, from: string): string | undefined {
  for (let folder = folderOf(from); folder.includes(path.sep); folder = folderOf(folder)) {
    const root = `${folder}/node_modules/${name}`;
    if (!fs.existsSync(`${root}/package.json`)) continue;
    const { main = 'index.js', exports } = JSON.parse(fs.readFileSync(`${root}/package.json`, 'utf8').trim()) as {
      main?: string;
      exports?: unknown;
    };
    const file = exports === undefined && findFile(`${root}/${main}`);
    return file ? fs.realpathSync.native(file) : undefined;
  }
  return undefined;
}

/** The file that `require(id)` means in the file `from`. */
export function resolve(id: string, from: string): string {
  const key = `${folderOf(from)}\0${id}`;
  let file = resolutions.get(key);
  if (file === undefined) {
    file = (PACKAGE_NAME.test(id) ? findPackage(id, from) : findNeighbour(id, from)) ?? nodeRequire(from).resolve(id);
    resolutions.set(key, file);
  }
  return file;
}
