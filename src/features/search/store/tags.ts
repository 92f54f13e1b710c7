import { cString } from '../../../data/c-string';
import type { Bytes } from '../../../protocol/reply';
import type { Json } from '../../../types/json/value';
import type { Field } from '../schema/definition';
import { lowerCase } from '../text/words';
import { textsOf, type FieldStore } from './field-store';
import { Postings, Vocabulary, type Renumbering } from './vocabulary';

const MAX_TAG_LENGTH = 4096;

const isSpaceAt = (text: Bytes, at: number): boolean => ' \t\n\v\f\r'.includes(text[at]);

function trim(text: Bytes): Bytes {
  let [start, end] = [0, text.length];
  while (start < end && isSpaceAt(text, start)) start++;
  while (end > start && isSpaceAt(text, end - 1)) end--;
  return text.slice(start, end);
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
    for (const value of values) {
      if (separator === '') this.addTag(id, cString(value));
      else for (const tag of cString(value).split(separator)) this.addTag(id, trim(tag).slice(0, MAX_TAG_LENGTH));
    }
  }

  renumber(newIds: Renumbering): void {
    this.tags.renumber(newIds);
    this.holders.renumber(newIds);
  }

  private addTag(id: number, tag: Bytes): void {
    if (tag === '' && !this.field.flags.has('INDEXEMPTY')) return;
    const { ids } = this.tags.obtain(this.normalize(tag));
    if (ids.length === 0 || ids[ids.length - 1] !== id) ids.push(id);
  }
}
