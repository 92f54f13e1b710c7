import type { Bytes } from '../../protocol/reply';
import type { ServerState } from '../../kernel/server-state';
import { SettingError } from '../../kernel/config/kinds';
import { assign, settings, valueOf } from '../../kernel/config/settings';

/** Each database is made at once, and some commands visit them all. */
const MAX_DATABASES = 65536;

/** Applies a setting at start-up, be it immutable or not, so that a reset keeps it. Throws if it is wrong. */
export function configure(server: ServerState, name: string, value: Bytes): void {
  const setting = settings.get(name.toLowerCase());
  if (!setting) throw new SettingError('Bad directive or wrong number of arguments');
  const checked = setting.kind(value, valueOf(server, setting));
  if (setting.name === 'databases' && Number(checked) > MAX_DATABASES) {
    throw new SettingError(`redis-double supports at most ${MAX_DATABASES} databases`);
  }
  server.atStartUp(() => assign(server, setting, checked));
}
