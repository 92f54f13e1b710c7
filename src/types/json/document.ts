import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { fromPlain, toPlain, type PlainJson } from './javascript';
import { parseStored } from './parse';
import { printJson } from './print';
import { cloneJson, sizeOf, type Json } from './value';

/** The value of a JSON key. */
export class JsonDocument implements StoredValue {
  readonly type = 'ReJSON-RL';
  readonly encoding = 'raw';
  readonly isEmpty = false;

  constructor(public root: Json) {}

  /** Throws a ReplyError if the text is not JSON. */
  static fromText(text: Bytes): JsonDocument {
    return new JsonDocument(parseStored(text));
  }

  /** Throws a TypeError or a RangeError if JSON cannot hold the value. */
  static fromPlain(value: unknown): JsonDocument {
    return new JsonDocument(fromPlain(value));
  }

  /** Compact UTF-8 JSON, from which `fromText` makes an identical document. */
  toText(): Bytes {
    return printJson(this.root);
  }

  toPlain(): PlainJson {
    return toPlain(this.root);
  }

  clone(): JsonDocument {
    return new JsonDocument(cloneJson(this.root));
  }

  memoryUsage(): number {
    return sizeOf(this.root);
  }
}
