import type { Bytes, Reply } from '../protocol/reply';
import type { Behaviour } from './behaviour';
import type { Client } from './client';
import type { CommandDefinition } from './commands/command';
import type { SettingDefinition, SettingDefinitions } from './config/definitions';
import type { Call } from './dispatch';
import type { Server } from './server';
import type { ValueType } from './value-types';

/** Named values, as a section of INFO lists them. */
export type InfoFields = Record<string, Bytes | number>;

/** What modules keep beside the keys, as lists of bytes under the name of their kind. */
export type Extras = Map<string, Bytes[]>;

/** A module's state in one server. `server.get(ItsClass)` finds it. */
export interface Attachment {
  /** Fields that replace or join those of one section of INFO, which is named in lower case. */
  info?(section: string): InfoFields | undefined;
  /** The client has closed, or has sent RESET. */
  release?(client: Client): void;
  /** Back to how the server started. The keys and the settings are so already. */
  reset?(): void;
  resetStats?(): void;
  /** The server has become a version without this module. It has been reset, and now switches its hooks off. */
  detach?(): void;
  /** Takes what else `model` was set up with, as the nodes of a deployment are set up alike. */
  adopt?(model: Server): void;
  /** Adds what it keeps. A snapshot has caches too; a file and a replica do not. */
  save?(extras: Extras, withCaches: boolean): void;
  /** Checks what was saved, and gives the function that puts it in place of what it holds now. */
  load?(extras: Extras, withCaches: boolean): () => void;
}

/** A type or a feature. */
export interface Module {
  readonly name: string;
  /** Redis's name for its group of commands, where that is not `name`. */
  readonly group?: string;
  readonly commands?: readonly CommandDefinition[];
  readonly types?: readonly ValueType[];
  readonly settings?: SettingDefinitions;
  /** The module types whose own state it saves and loads, as extras of the kind `module:NAME`. */
  readonly keeps?: readonly string[];
  /** The ACL categories that it adds to the profile's. */
  readonly categories?: readonly string[];
  /** Makes its state in a server, and adds its hooks and listeners. */
  attach?(server: Server): Attachment | object | void;
}

/** A module whose code is read only when one of its names is met. */
export interface HeavyModule {
  readonly name: string;
  /** Matches its commands, plain tags, type names, RDB layouts, kinds of extras and settings. An unknown setting loads every module. */
  readonly owns?: RegExp;
  /** Its name and version in MODULE LIST, if Redis has it as a module too. */
  readonly listedAs?: readonly [name: string, version: number];
  load(): Module;
}

/** The version of Redis or Valkey that a server is. */
export interface Profile {
  /** As `emulate` takes it, without a patch number: `redis-8.0`. */
  readonly name: string;
  /** Its own, with a patch number. */
  readonly version: string;
  /** The earlier patch releases of the same name, if they differ. */
  readonly earlier?: Profile;
  /** For a fork: the version of Redis that it claims to be, and has everything of. */
  readonly redisVersion?: string;
  readonly rdbVersion: number;
  /** In the order that Redis lists them. */
  readonly categories: readonly string[];
  /** Within a stage of dispatch, and on a feed, an earlier module comes first. */
  readonly modules: readonly (Module | HeavyModule)[];
  /** Of Redis's modules, those that it has, by the names that the `modules` option takes. */
  readonly bundled: readonly string[];
  readonly behaviours?: ReadonlyMap<Behaviour<unknown>, unknown>;
  /** A module's command or subcommand as this version has it, if at all. `name` is like `get` or `client|list`. */
  reviseCommand?(definition: CommandDefinition, name: string): CommandDefinition | undefined;
  reviseSetting?(definition: SettingDefinition, name: string): SettingDefinition;
  /** Sees each command's reply or refusal, also inside a transaction or a script. */
  reviseReply?(reply: Reply, call: Call): Reply;
}
