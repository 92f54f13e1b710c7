import { isAtLeast } from '../data/version';
import { Command } from './commands/command';
import { CommandTable } from './commands/table';
import { KERNEL_SETTINGS, SettingTable } from './config/definitions';
import type { HeavyModule, Module, Profile } from './module';
import { ValueTypes } from './value-types';

export const isHeavy = (module: Module | HeavyModule): module is HeavyModule => 'load' in module;

/** How a table gets at what heavy modules declare. */
export interface Loader {
  /** Loads the modules that own a name. Returns whether any was new. */
  loadOwnerOf(name: string): boolean;
  loadAll(): void;
}

const sets = new WeakMap<Profile, ModuleSet>();

/** What a profile's modules declare, as tables that all its servers share. */
export class ModuleSet implements Loader {
  /** It only grows. */
  readonly loaded: Module[] = [];
  readonly commands = new CommandTable(this);
  readonly settings = new SettingTable(this);
  readonly types = new ValueTypes(this);
  private waiting: HeavyModule[];
  private readonly versions: Record<string, boolean> = {};

  private constructor(private readonly profile: Profile) {
    this.settings.add(KERNEL_SETTINGS);
    this.waiting = profile.modules.filter(isHeavy);
    for (const module of profile.modules) if (!isHeavy(module)) this.add(module);
  }

  static of(profile: Profile): ModuleSet {
    let set = sets.get(profile);
    if (!set) sets.set(profile, (set = new ModuleSet(profile)));
    return set;
  }

  /** Every module, in the profile's order. */
  all(): Module[] {
    this.loadAll();
    return this.profile.modules.map((module) => (isHeavy(module) ? module.load() : module));
  }

  get categories(): string[] {
    return [...this.profile.categories, ...this.all().flatMap((module) => module.categories ?? [])];
  }

  /** Redis's name for the group that a command is in. */
  groupOf({ family }: Command): string {
    return this.loaded.find(({ name }) => name === family)?.group ?? family;
  }

  /** Whether the profile has what Redis added in a version, such as '7.0'. */
  has(since: string): boolean {
    return (this.versions[since] ??= isAtLeast(this.profile.version, since));
  }

  loadOwnerOf(name: string): boolean {
    return this.load(this.waiting.filter((module) => module.owns?.test(name)));
  }

  loadAll(): void {
    this.load(this.waiting);
  }

  private load(modules: readonly HeavyModule[]): boolean {
    for (const module of modules) {
      this.add(module.load());
      this.waiting = this.waiting.filter((other) => other !== module);
    }
    return modules.length > 0;
  }

  private add(module: Module): void {
    const isKnown = ({ since }: { since?: string }): boolean => !since || this.has(since);
    for (const definition of module.commands ?? []) {
      if (isKnown(definition)) this.commands.add(new Command(definition, module.name, isKnown));
    }
    for (const type of module.types ?? []) this.types.add(type);
    this.settings.add(module.settings ?? {});
    this.loaded.push(module);
  }
}
