// Figures, and the Markdown tables that show them.
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const PAGES = ['README.md', 'docs/performance.md'].map((page) => join(__dirname, '..', page));

const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];
const geometricMean = (numbers) => numbers.reduce((product, number) => product * number, 1) ** (1 / numbers.length);

/** How many times better ours is than the best of the peers. One that has no figure has words in its place. */
const ratio = (ours, peers) => Math.min(...peers.filter((cell) => typeof cell === 'number')) / ours;

const show = (cell) => (typeof cell === 'number' ? cell.toLocaleString('en', { maximumSignificantDigits: 3 }) : cell);
const toLine = (cells) => `| ${cells.map(show).join(' | ')} |`;

/** Prints each row as it comes, and returns the whole table. The first row is the head. */
async function printTable(rows) {
  const lines = [];
  for await (const cells of rows) {
    const text = lines.length === 0 ? `${toLine(cells)}\n${toLine(cells.map(() => '---'))}` : toLine(cells);
    lines.push(text);
    console.log(text);
  }
  return lines.join('\n');
}

/** Replaces each table in the docs that follows a `<!-- bench: name -->`. */
async function writeTable(name, table) {
  const prettier = require('prettier');
  const place = new RegExp(`(?<=<!-- bench: ${name} -->\\n)\\n*(\\|.*\\n)*`);
  for (const filepath of PAGES) {
    const text = readFileSync(filepath, 'utf8').replace(place, () => `\n${table}\n\n`);
    writeFileSync(filepath, await prettier.format(text, { ...(await prettier.resolveConfig(filepath)), filepath }));
  }
}

module.exports = { geometricMean, median, printTable, ratio, show, writeTable };
