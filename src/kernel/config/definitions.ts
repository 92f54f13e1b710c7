import { INT32_MAX } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';
import type { Profile } from '../module';
import type { Loader } from '../module-set';
import type { Server } from '../server';
import { count, memory, port, whole, type Kind } from './kinds';

export type SettingValue = number | boolean | Bytes;

export interface SettingDefinition {
  /** A `Kind`, which may also look at the other settings. */
  readonly kind: (value: Bytes, present: Bytes, config: Config) => Bytes;
  /** The default, if it is not empty. `server.config` gives every value of the setting in this one's type. */
  readonly initial?: SettingValue;
  /** The name that it had in an earlier Redis, which still works. */
  readonly alias?: string;
  /** Set on those that can be given only at start-up. */
  readonly access?: 'immutable' | 'protected';
  /** Shown only to someone who asks for it by name. */
  readonly isHidden?: boolean;
  /** Set on a module's setting that is checked and shown, but has no effect here. */
  readonly isInert?: boolean;
  /** Set by a profile that has no such setting. `server.config` still gives its default. */
  readonly isAbsent?: boolean;
  /** Set by a profile from before it was renamed: CONFIG knows it by its alias alone. */
  readonly hasOnlyAlias?: boolean;
  /** Brings a server into line with a new value, where reading it when it applies is not enough. */
  apply?(server: Server): void;
  /** What CONFIG GET shows, if that is not the value itself. */
  show?(value: Bytes, server: Server): Bytes;
}

export type SettingDefinitions = Readonly<Record<string, SettingDefinition>>;

export interface Setting extends SettingDefinition {
  readonly name: string;
}

type Widened<Value> = Value extends number ? number : Value extends boolean ? boolean : Bytes;

export type ValuesOf<Definitions extends SettingDefinitions> = {
  readonly [Name in keyof Definitions]: Definitions[Name] extends { initial: infer Value } ? Widened<Value> : Bytes;
};

const frequency: Kind = (value, present) => `${Math.min(Math.max(Number(count(value, present)), 1), 500)}`;

export const KERNEL_SETTINGS = {
  'client-query-buffer-limit': { kind: memory(2 ** 20), initial: 2 ** 30 },
  databases: {
    kind: whole(1, INT32_MAX),
    initial: 16,
    access: 'immutable',
    apply: (server: Server): void => server.resizeDatabases(),
  },
  hz: { kind: frequency, initial: 10 },
  maxclients: { kind: whole(1, 2 ** 32 - 1), initial: 10000 },
  port: { kind: port, initial: 6379 },
  'proto-max-bulk-len': { kind: memory(2 ** 20), initial: 2 ** 29 },
} satisfies SettingDefinitions;

/** The value of each setting. A module merges its own into this interface, where it declares them. */
export interface Config extends ValuesOf<typeof KERNEL_SETTINGS> {}

/** The settings of a profile, by name and by alias. */
export class SettingTable {
  readonly defaults: Record<string, SettingValue> = {};
  private readonly byName = new Map<string, Setting>();

  constructor(private readonly loader: Loader) {}

  add(definitions: SettingDefinitions, revise?: Profile['reviseSetting']): void {
    for (const name in definitions) {
      const setting = { name, ...(revise?.(definitions[name], name) ?? definitions[name]) };
      if (!setting.isAbsent) this.byName.set(name, setting).set(setting.alias ?? name, setting);
      this.defaults[name] = setting.initial ?? '';
    }
  }

  /** The name is in lower case. */
  get(name: string): Setting | undefined {
    if (!this.byName.has(name)) this.loader.loadOwnerOf(name);
    if (!this.byName.has(name)) this.loader.loadAll();
    return this.byName.get(name);
  }

  all(): ReadonlyMap<string, Setting> {
    this.loader.loadAll();
    return this.byName;
  }
}
