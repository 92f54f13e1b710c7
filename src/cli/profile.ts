import type { Profile } from '../kernel/module';
import { checkModules, checkVersion, chooseProfile, versionFromEnvironment } from '../profiles/choose';
import type { Directive } from './directives';

export const choosesProfile = ({ name }: Directive): boolean => name === 'emulate' || name === 'modules';

/** The last `emulate` and `modules` count. Commas or spaces part the modules, and `none` or `""` means none. */
export function profileFrom(directives: Directive[]): Profile {
  const [version, modules] = ['emulate', 'modules'].map((word) => directives.findLast(({ name }) => name === word));
  const names = modules?.values.flatMap((value) => value.toLowerCase().split(/[, ]/));
  return chooseProfile(
    version ? checkVersion(version.values.join(' '), version.origin) : versionFromEnvironment(),
    names &&
      checkModules(
        names.filter((name) => name !== '' && name !== 'none'),
        modules?.origin,
      ),
  );
}
