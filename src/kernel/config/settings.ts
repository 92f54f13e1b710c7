import type { Bytes } from '../../protocol/reply';
import type { Server } from '../server';
import type { Config, Setting, SettingValue } from './definitions';
import { SettingError } from './kinds';

/** Each database is made at once, and some commands visit them all. */
const MAX_DATABASES = 65536;

const valueFrom = ({ initial }: Setting, text: Bytes): SettingValue =>
  typeof initial === 'number' ? Number(text) : typeof initial === 'boolean' ? text === 'yes' : text;

/** One server's settings. */
export class Settings {
  /** Those that were given a value are its own properties. It inherits the defaults. */
  values: Config;
  /** The digits of the values that a number cannot hold exactly. */
  private readonly digits = new Map<string, Bytes>();
  private readonly atStartUp = new Map<Setting, Bytes>();

  constructor(private readonly server: Server) {
    this.values = Object.create(server.modules.settings.defaults) as Config;
  }

  /** As CONFIG GET shows it. */
  show(setting: Setting): Bytes {
    const text = this.textOf(setting.name);
    return setting.show?.(text, this.server) ?? text;
  }

  /** A value as it was given, and as CONFIG SET takes it. */
  textOf(name: string): Bytes {
    const value = Reflect.get(this.values, name) as SettingValue;
    return typeof value === 'boolean' ? (value ? 'yes' : 'no') : (this.digits.get(name) ?? `${value}`);
  }

  /** What the values would be after these changes. */
  preview(changes: readonly (readonly [Setting, Bytes])[]): Config {
    const values = Object.create(this.values) as Config;
    for (const [setting, text] of changes) Reflect.set(values, setting.name, valueFrom(setting, text));
    return values;
  }

  /** Each text must have come from its setting's kind. None takes effect until all are in place. */
  assign(changes: readonly (readonly [Setting, Bytes])[]): void {
    for (const [setting, text] of changes) this.store(setting, text);
    for (const [setting] of changes) setting.apply?.(this.server);
  }

  /** Gives a setting the value that it starts with, be it immutable or not, so that a reset keeps it. Throws if it is wrong. */
  start(name: string, text: Bytes): void {
    const setting = this.server.modules.settings.get(name.toLowerCase());
    if (!setting) throw new SettingError('Bad directive or wrong number of arguments');
    const checked = setting.kind(text, this.show(setting), this.values);
    if (setting.name === 'databases' && Number(checked) > MAX_DATABASES) {
      throw new SettingError(`redis-double supports at most ${MAX_DATABASES} databases`);
    }
    this.keep(setting, checked);
  }

  /** The same, with no checks. */
  keep(setting: Setting, text: Bytes): void {
    this.atStartUp.set(setting, text);
    this.assign([[setting, text]]);
  }

  /** Gives their defaults back to all that it was started with but its port. */
  forgetStartUp(): void {
    for (const setting of this.atStartUp.keys()) {
      if (setting.name === 'port') continue;
      this.atStartUp.delete(setting);
      this.digits.delete(setting.name);
      Reflect.deleteProperty(this.values, setting.name);
      setting.apply?.(this.server);
    }
  }

  /** Takes all of another server's settings but its port. */
  adopt(model: Settings): void {
    for (const [setting, text] of model.atStartUp) if (setting.name !== 'port') this.atStartUp.set(setting, text);
    this.assign(model.given.filter(({ name }) => name !== 'port').map((each) => [each, model.textOf(each.name)]));
  }

  /** Follows the server into another profile. What was given to a setting that is gone is forgotten. */
  rebase(): void {
    const { settings } = this.server.modules;
    const carried = (texts: [string, Bytes][]): [Setting, Bytes][] =>
      texts.flatMap(([name, text]) => {
        const setting = settings.get(name);
        return setting ? [[setting, text]] : [];
      });
    const present = carried(Object.keys(this.values).map((name) => [name, this.textOf(name)]));
    const atStartUp = carried([...this.atStartUp].map(([{ name }, text]) => [name, text]));
    this.atStartUp.clear();
    for (const [setting, text] of atStartUp) this.atStartUp.set(setting, text);
    this.values = Object.create(settings.defaults) as Config;
    this.digits.clear();
    for (const [setting, text] of present) this.store(setting, text);
  }

  reset(): void {
    const { given } = this;
    this.values = Object.create(this.server.modules.settings.defaults) as Config;
    this.digits.clear();
    for (const [setting, text] of this.atStartUp) this.store(setting, text);
    for (const setting of given) setting.apply?.(this.server);
  }

  private get given(): Setting[] {
    return Object.keys(this.values).map((name) => this.server.modules.settings.get(name) as Setting);
  }

  private store(setting: Setting, text: Bytes): void {
    const { name } = setting;
    const value = valueFrom(setting, text);
    Reflect.set(this.values, name, value);
    if (typeof value === 'number' && !Number.isSafeInteger(value)) this.digits.set(name, text);
    else this.digits.delete(name);
  }
}
