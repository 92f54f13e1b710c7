import type { Profile } from '../kernel/module';
import { checkModules, checkVersion, chooseProfile, versionFromEnvironment } from '../profiles/choose';
import { lastOfEach, type Directive } from './directives';

export const choosesProfile = ({ name }: Directive): boolean => name === 'emulate' || name === 'modules';

/** Commas or spaces separate the modules, and `none` or `""` means none. */
export function profileFrom(directives: Directive[]): Profile {
  const [version, modules] = lastOfEach(directives, 'emulate', 'modules');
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
