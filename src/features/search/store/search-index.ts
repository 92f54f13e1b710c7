import type { Config } from '../../../kernel/config/definitions';
import type { Value as Stored } from '../../../data/value';
import { ReplyError, type Bytes } from '../../../protocol/reply';
import { Hash } from '../../../types/hash/hash';
import { JsonDocument } from '../../../types/json/document';
import { isSearchableText, type Definition, type Field } from '../schema/definition';
import { Attribute, Failures } from './attribute';
import type { Doc, Source } from './doc';
import { Rules } from './rules';
import { TextIndex } from './terms';

/** However little time has passed, documents that are gone are collected once they outnumber the others by this. */
const MAX_GARBAGE = 50_000;

/** An index: its definition, and the documents that it holds now. */
export class SearchIndex {
  readonly attributes: Attribute[] = [];
  readonly text: TextIndex;
  readonly failures = new Failures();
  /** By id, from 1. One that is gone leaves a gap. */
  docs: (Doc | undefined)[] = [undefined];
  readonly byKey = new Map<Bytes, Doc>();
  /** How many documents it has ever taken in. */
  arrivals = 0;
  /** The lengths of all those. Redis never takes one off. */
  totalLength = 0;
  uses = 0;
  /** Set while it has yet to take in the keys that it was loaded with. */
  awaitsScan = false;
  readonly dialectsUsed = new Set<number>();
  /** A bit for each searchable TEXT field that has the option. */
  readonly textsWith = { NOSTEM: 0n, PHONETIC: 0n };
  private readonly byName = new Map<Bytes, Attribute>();
  private readonly rules: Rules;
  private collectedAt: number;

  constructor(
    readonly definition: Definition,
    public usedAt: number,
  ) {
    this.text = new TextIndex(definition);
    this.collectedAt = usedAt;
    this.addAttributes(definition.fields);
    this.rules = new Rules(this.definition);
  }

  attribute(name: Bytes): Attribute | undefined {
    return this.byName.get(name);
  }

  /** As in Redis, the FILTER does not learn their names. */
  addFields(fields: readonly Field[]): void {
    this.definition.fields.push(...fields);
    this.addAttributes(fields);
  }

  /** Brings one key up to date. */
  update(key: Bytes, value: Stored | undefined, config: Config): void {
    if (!this.rules.covers(key)) return;
    this.remove(key);
    if (this.accepts(key, value)) this.add(key, value, config);
    if (this.garbage > this.byKey.size + MAX_GARBAGE) this.collect();
  }

  /** Between two names that the index covers, a document keeps its id, and a key that it lacked stays out. */
  rename(from: Bytes, to: Bytes, value: Stored | undefined, config: Config): void {
    if (!this.rules.covers(from) || !this.rules.covers(to) || !this.accepts(to, value)) {
      this.remove(from);
      return this.update(to, value, config);
    }
    this.remove(to);
    const doc = this.byKey.get(from);
    if (!doc) return;
    this.byKey.delete(from);
    this.byKey.set((doc.key = to), doc);
  }

  /** For when all the keys have been replaced. */
  clear(): void {
    this.awaitsScan = true;
    this.byKey.clear();
    this.docs.fill(undefined);
    this.collect();
    this.arrivals = this.totalLength = 0;
  }

  /** Scores and FT.TAGVALS count documents that are gone until Redis's collector has run, so this keeps its times. */
  collectIfDue(now: number, config: Config): void {
    const interval = 1000 * config['search-fork-gc-run-interval'];
    if (now - this.collectedAt < interval) return;
    this.collectedAt = now - ((now - this.collectedAt) % interval);
    if (this.garbage >= config['search-fork-gc-clean-threshold']) this.collect();
  }

  private get garbage(): number {
    return this.docs.length - 1 - this.byKey.size;
  }

  private addAttributes(fields: readonly Field[]): void {
    for (const field of fields) {
      const attribute = new Attribute(field, this.attributes.length, this.definition.keyType === 'JSON');
      this.attributes.push(attribute);
      this.byName.set(field.name, attribute);
      for (const flag of ['NOSTEM', 'PHONETIC'] as const) {
        if (isSearchableText(field) && field.flags.has(flag)) this.textsWith[flag] |= attribute.bit;
      }
    }
  }

  private accepts(key: Bytes, value: Stored | undefined): value is Source {
    const isOfType = this.definition.keyType === 'HASH' ? value instanceof Hash : value instanceof JsonDocument;
    return isOfType && this.rules.passes(key, value as Source);
  }

  private remove(key: Bytes): void {
    const doc = this.byKey.get(key);
    if (!doc) return;
    this.docs[doc.id] = undefined;
    for (const { store } of this.attributes) store.remove?.(doc.id);
    this.byKey.delete(key);
  }

  private add(key: Bytes, source: Source, config: Config): void {
    const { attributes } = this;
    const count = attributes.length;
    const contents = new Array<unknown[] | undefined>(count);
    let read = 0;
    let doc: Doc;
    try {
      for (; read < count; read++) contents[read] = attributes[read].itemsOf(source);
      doc = this.rules.newDoc(key, source);
    } catch (error) {
      if (!(error instanceof ReplyError)) throw error;
      return this.noteFailure(key, attributes[read], error.message);
    }
    doc.id = this.docs.push(doc) - 1;
    this.byKey.set(key, doc);
    this.arrivals++;

    let position = 0;
    for (let place = 0; place < count; place++) {
      const attribute = attributes[place];
      const { field, store } = attribute;
      const items = contents[place];
      if (items === undefined) {
        if (field.flags.has('INDEXMISSING')) attribute.missing.ids.push(doc.id);
        continue;
      }
      if (attribute.keepsValue) (doc.values ??= new Array(count))[place] = attribute.keptValue(items, source);
      if (isSearchableText(field)) {
        position = this.text.add(doc, field, place, items as Bytes[], position, config);
      } else if (!field.flags.has('NOINDEX')) {
        const problem = store.add?.(doc.id, items);
        if (problem) this.noteFailure(key, attribute, problem);
      }
    }
    this.totalLength += doc.length;
  }

  private noteFailure(key: Bytes, attribute: Attribute | undefined, message: Bytes): void {
    this.failures.note(key, message);
    attribute?.failures.note(key, message);
  }

  private collect(): void {
    const newIds = new Int32Array(this.docs.length);
    const docs: (Doc | undefined)[] = [undefined];
    for (const doc of this.docs) {
      if (!doc) continue;
      newIds[doc.id] = docs.length;
      doc.id = docs.push(doc) - 1;
    }
    this.docs = docs;
    this.text.terms.renumber(newIds);
    for (const { store, missing } of this.attributes) {
      store.renumber?.(newIds);
      missing.renumber(newIds);
    }
  }
}
