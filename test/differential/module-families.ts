import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ModuleName } from '../support/real-modules';
import type { Form } from './families';
import type { Readers } from './player';
import type { Dialect } from './sequences';

export interface Family extends Dialect {
  forms: Form[];
  /** It runs only beside a server with these modules. */
  needs: ModuleName[];
  /** And only beside this version or a later one. */
  since?: string;
  /** For the types that its commands make. */
  readers?: Readers;
}

const FOLDER = join(__dirname, 'modules');

/** Each file in `modules/` has a family as its default export, and gives it its name. */
export function loadModuleFamilies(): Promise<[string, Family][]> {
  const load = async (file: string): Promise<[string, Family]> => [
    basename(file, '.ts'),
    (await import(join(FOLDER, file))).default,
  ];
  return Promise.all((existsSync(FOLDER) ? readdirSync(FOLDER) : []).map(load));
}
