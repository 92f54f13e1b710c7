import { isAtLeast } from '../data/version';
import { asRedisVersion } from '../rdb/codes';
import { Command, type CommandDefinition } from './commands/command';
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

function includes({ name, version, redisVersion = version }: Profile, release: string): boolean {
  const [product, number] = release.split('-');
  return number ? name.startsWith(`${product}-`) && isAtLeast(version, number) : isAtLeast(redisVersion, release);
}

const sets = new WeakMap<Profile, ModuleSet>();

/** What a profile's modules declare, as tables that all its servers share. */
export class ModuleSet implements Loader {
  /** It only grows. */
  readonly loaded: Module[] = [];
  readonly commands = new CommandTable(this);
  readonly settings = new SettingTable(this);
  readonly types: ValueTypes;
  private waiting: HeavyModule[];
  private readonly versions: Record<string, boolean> = {};

  private constructor(private readonly profile: Profile) {
    this.types = new ValueTypes(this, asRedisVersion(profile.rdbVersion));
    this.settings.add(KERNEL_SETTINGS, profile.reviseSetting);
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

  /** Whether the profile has what was added in a version: '7.0' for Redis's, 'valkey-8.1', or '7.4 valkey-8.0' for both. */
  has(since: string): boolean {
    return (this.versions[since] ??= since.split(' ').some((release) => includes(this.profile, release)));
  }

  /** Whether a module of another profile is in this one too. If so, it is loaded. */
  shares(module: Module): boolean {
    this.load(this.waiting.filter(({ name }) => name === module.name));
    return this.loaded.includes(module);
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

  /** A command as the profile has it, with the subcommands that it has. */
  revise(declared: CommandDefinition, name: string): CommandDefinition | undefined {
    const definition = this.profile.reviseCommand ? this.profile.reviseCommand(declared, name) : declared;
    if (!definition || (definition.since && !this.has(definition.since))) return undefined;
    const subcommands = definition.subcommands?.flatMap((sub) => this.revise(sub, `${name}|${sub.name}`) ?? []);
    return subcommands ? { ...definition, subcommands } : definition;
  }

  private add(module: Module): void {
    for (const declared of module.commands ?? []) {
      this.commands.add(declared.name, () => {
        const definition = this.revise(declared, declared.name);
        return definition && new Command(definition, module.name);
      });
    }
    for (const type of module.types ?? []) this.types.add(type);
    this.settings.add(module.settings ?? {}, this.profile.reviseSetting);
    this.loaded.push(module);
  }
}
