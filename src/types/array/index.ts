import type { SettingDefinition, SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError, whole, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { ValueType } from '../../kernel/value-types';
import type { SparseArray } from './array';
import { arrayCommands } from './commands';
import { plainArray } from './plain';
import { arrayRdb } from './rdb';

const sliceSize: Kind = (...given) => {
  const size = Number(whole(256, 65536)(...given));
  if ((size & (size - 1)) !== 0) throw new SettingError('array-slice-size must be a power of two');
  return `${size}`;
};

const mostInSparse: SettingDefinition['kind'] = (value, present, config) => {
  const most = Number(whole(0, 256)(value, present));
  if (most === 0 || most > config['array-sparse-kmin']) return `${most}`;
  throw new SettingError('array-sparse-kmax must be greater than array-sparse-kmin when non-zero');
};

const leastInDense: SettingDefinition['kind'] = (value, present, config) => {
  const least = Number(whole(0, 256)(value, present));
  const most = config['array-sparse-kmax'];
  if (most === 0 || least < most) return `${least}`;
  throw new SettingError('array-sparse-kmin must be less than array-sparse-kmax');
};

const SETTINGS = {
  'array-slice-size': { kind: sliceSize, initial: 4096 },
  'array-sparse-kmax': { kind: mostInSparse, initial: 10 },
  'array-sparse-kmin': { kind: leastInDense, initial: 5 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends Readonly<Record<'array-slice-size' | 'array-sparse-kmax' | 'array-sparse-kmin', number>> {}
}

const type: ValueType<SparseArray> = { name: 'array', rdb: arrayRdb, plain: plainArray };

export default { name: 'array', commands: arrayCommands, types: [type], settings: SETTINGS } satisfies Module;
