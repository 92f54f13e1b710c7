import { ModuleSet } from '../src/kernel/module-set';
import { VERSIONS } from '../src/profiles/versions';

/** A version's commands and subcommands, as in `CLIENT LIST`, without those of Redis's modules. */
function commandsOf(version: string): Set<string> {
  const modules = ModuleSet.of(VERSIONS[version]());
  const names = modules.commands
    .every()
    .filter((command) => modules.groupOf(command) !== 'module')
    .flatMap(({ name, definition }) => [name, ...(definition.takes ?? []).map((word) => `${name}|${word}`)]);
  return new Set(names.map((name) => name.toUpperCase().replace('|', ' ')));
}

/** Which of a product's versions have a command. They follow each other, or else all are named. */
function span(versions: string[], having: string[]): string {
  const numbers = versions.filter((version) => having.includes(version)).map((version) => version.split('-')[1]);
  if (numbers.length === 0) return 'none';
  if (numbers.length === versions.length) return 'all';
  return versions.slice(-numbers.length).every((version) => having.includes(version))
    ? `from ${numbers[0]}`
    : numbers.join(', ');
}

/** The commands that not every version has, in a row for each set of versions. */
export function versionTable(): string {
  const versions = Object.keys(VERSIONS);
  const products = [...new Set(versions.map((version) => version.split('-')[0]))];
  const sets = versions.map(commandsOf);
  const havingOf = (name: string): string[] => versions.filter((_, i) => sets[i].has(name));
  const rows = new Map<string, string[]>();
  for (const name of new Set(sets.flatMap((set) => [...set].sort()))) {
    const having = havingOf(name);
    const [container] = name.split(' ');
    if (having.length === versions.length || (name !== container && `${having}` === `${havingOf(container)}`)) continue;
    const cells = products.map((product) =>
      span(
        versions.filter((version) => version.startsWith(product)),
        having,
      ),
    );
    rows.set(cells.join(' | '), [...(rows.get(cells.join(' | ')) ?? []), `\`${name}\``]);
  }
  const titles = [...products.map((product) => product[0].toUpperCase() + product.slice(1)), 'commands'];
  const lines = [
    titles.join(' | '),
    titles.map(() => '---').join(' | '),
    ...[...rows].map(([cells, names]) => `${cells} | ${names.join(' ')}`),
  ];
  return lines.map((line) => `| ${line} |`).join('\n');
}
