import { machine } from '../machine';
import { Table } from '../table';
import { baseLibrary } from './base';
import { bitLibrary } from './bit';
import { cjsonLibrary } from './cjson';
import { cmsgpackLibrary } from './cmsgpack';
import { coroutineLibrary } from './coroutine';
import { mathLibrary } from './math';
import { stringLibrary } from './string';
import { structLibrary } from './struct';
import { tableLibrary } from './table';

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The libraries with no state of their own. They are read-only, so every set of globals can share them. */
const SHARED = {
  bit: Table.of(bitLibrary).freeze(),
  cmsgpack: Table.of(cmsgpackLibrary).freeze(),
  coroutine: Table.of(coroutineLibrary).freeze(),
  os: Table.of({ clock: processorSeconds }).freeze(),
  string: Table.of(stringLibrary).freeze(),
  struct: Table.of(structLibrary).freeze(),
  table: Table.of(tableLibrary).freeze(),
};

machine.stringMetatable = Table.of({ __index: SHARED.string }).freeze();

/** A new table of globals, with all the libraries in it. */
export function standardGlobals(): Table {
  const globals = new Table([], 64);
  const fields = { ...baseLibrary(globals), ...SHARED, cjson: cjsonLibrary(), math: Table.of(mathLibrary()) };
  for (const [name, value] of Object.entries(fields)) globals.set(name, value);
  return globals;
}
