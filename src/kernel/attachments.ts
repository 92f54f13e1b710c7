import type { Attachment, Extras, Module } from './module';
import type { Server } from './server';

export type AttachmentClass<T> = abstract new (...args: never[]) => T;

/** The state of each module in one server. A heavy module joins when it is first looked for. */
export class Attachments {
  private list: Attachment[] = [];
  private readonly byModule = new Map<Module, Attachment | void>();
  private readonly byClass = new Map<unknown, Attachment>();
  private attached = 0;

  constructor(private readonly server: Server) {}

  all(): readonly Attachment[] {
    const { loaded } = this.server.modules;
    while (this.attached < loaded.length) {
      const module = loaded[this.attached++];
      if (this.byModule.has(module)) continue;
      const attachment: Attachment | void = module.attach?.(this.server);
      this.byModule.set(module, attachment);
      if (!attachment) continue;
      this.list.push(attachment);
      this.byClass.set(attachment.constructor, attachment);
    }
    return this.list;
  }

  /** Follows the server into another profile. */
  rebase(): void {
    for (const [module, attachment] of this.byModule) {
      if (this.server.modules.shares(module)) continue;
      this.byModule.delete(module);
      if (!attachment) continue;
      attachment.reset?.();
      attachment.detach?.();
      this.list = this.list.filter((other) => other !== attachment);
      this.byClass.delete(attachment.constructor);
    }
    this.attached = 0;
    this.all();
  }

  get<T>(type: AttachmentClass<T>): T {
    const found = this.byClass.get(type) ?? this.all().find((attachment) => attachment instanceof type);
    if (!found) throw new Error(`redis-double: the profile ${this.server.profile.name} has no ${type.name}`);
    return found as T;
  }

  save(withCaches: boolean): Extras {
    const extras: Extras = new Map();
    for (const attachment of this.all()) attachment.save?.(extras, withCaches);
    return extras;
  }

  /** Replaces what every module keeps. If one of them throws, none has changed. */
  load(extras: Extras, withCaches: boolean): void {
    for (const [kind, items] of extras) if (items.length > 0) this.server.modules.loadOwnerOf(kind);
    for (const commit of this.all().map((attachment) => attachment.load?.(extras, withCaches))) commit?.();
  }
}

/** What several servers keep, with each item once. */
export function mergeExtras(all: readonly Extras[]): Extras {
  const merged: Extras = new Map();
  for (const extras of all) {
    for (const [kind, items] of extras) merged.set(kind, [...new Set([...(merged.get(kind) ?? []), ...items])]);
  }
  return merged;
}
