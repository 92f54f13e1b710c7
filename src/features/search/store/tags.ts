import { cString } from '../../../data/c-string';
import type { Bytes } from '../../../protocol/reply';
import type { Json } from '../../../types/json/value';
import type { Field } from '../schema/definition';
import { lowerCase } from '../text/words';
import { textsOf, type FieldStore } from './field-store';
import { Postings, Vocabulary, type Renumbering } from './vocabulary';

const MAX_TAG_LENGTH = 4096;

const SPACE = ' \t\n\v\f\r';

/** Without the space around it, and no longer than a tag may be. */
function trim(text: Bytes): Bytes {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.includes(text[start])) start++;
  while (end > start && SPACE.includes(text[end - 1])) end--;
  return text.slice(start, Math.min(end, start + MAX_TAG_LENGTH));
}

export class TagStore implements FieldStore<Bytes> {
  readonly tags = new Vocabulary(Postings);
  /** The documents that have the field, even with no tag in it. */
  private readonly holders = new Postings('');

  constructor(private readonly field: Field) {}

  get records(): number {
    return this.holders.ids.length;
  }

  get hasSuffixTrie(): boolean {
    return this.field.flags.has('WITHSUFFIXTRIE');
  }

  normalize(tag: Bytes): Bytes {
    return this.field.flags.has('CASESENSITIVE') ? tag : lowerCase(tag);
  }

  fromHash(value: Bytes): Bytes[] {
    return [value];
  }

  fromJson(selected: Json[]): Bytes[] {
    return selected.length === 1 && typeof selected[0] === 'boolean' ? [`${selected[0]}`] : textsOf(selected);
  }

  add(id: number, values: Bytes[]): void {
    const { separator } = this.field;
    this.holders.ids.push(id);
    for (let i = 0; i < values.length; i++) {
      const value = cString(values[i]);
      if (separator === '') this.addTag(id, value);
      else if (!value.includes(separator)) this.addTag(id, trim(value));
      else for (const tag of value.split(separator)) this.addTag(id, trim(tag));
    }
  }

  renumber(newIds: Renumbering): void {
    this.tags.renumber(newIds);
    this.holders.renumber(newIds);
  }

  private addTag(id: number, tag: Bytes): void {
    if (tag === '' && this.field.separator !== '' && !this.field.flags.has('INDEXEMPTY')) return;
    const { ids } = this.tags.obtain(this.normalize(tag));
    if (ids.length === 0 || ids[ids.length - 1] !== id) ids.push(id);
  }
}
