import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { fromPlain, toPlain, type PlainJson } from './javascript';
import { isAsPrinted } from './as-printed';
import { parseArgument, parsePrinted, parseSaved, requireUtf8 } from './parse';
import { printJson } from './print';
import { cloneJson, sizeOf, type Json } from './value';

/** The value of a JSON key: a tree, its compact text, or both. Each is made from the other when it is first needed. */
export class JsonDocument implements StoredValue {
  readonly type = 'ReJSON-RL';
  readonly encoding = 'raw';
  readonly isEmpty = false;

  private constructor(
    private tree: Json | undefined,
    private text?: Bytes,
  ) {}

  /** From a command's argument. Throws a ReplyError if that does not start with JSON. */
  static fromArgument(text: Bytes): JsonDocument {
    return isAsPrinted(text) ? new JsonDocument(undefined, text) : new JsonDocument(parseArgument(text));
  }

  /** Throws a ReplyError if the text is not JSON. */
  static fromText(text: Bytes): JsonDocument {
    return isAsPrinted(requireUtf8(text)) ? new JsonDocument(undefined, text) : new JsonDocument(parseSaved(text));
  }

  /** Throws a TypeError or a RangeError if JSON cannot hold the value. */
  static fromPlain(value: unknown): JsonDocument {
    return new JsonDocument(fromPlain(value));
  }

  /** To read. */
  get root(): Json {
    if (this.tree === undefined) this.tree = parsePrinted(this.text as Bytes);
    return this.tree;
  }

  /** The root, for a change in place. */
  edit(): Json {
    const { root } = this;
    this.text = undefined;
    return root;
  }

  setRoot(root: Json): void {
    this.tree = root;
    this.text = undefined;
  }

  /** Takes over the contents of another, which is not used again. */
  replace({ tree, text }: JsonDocument): void {
    this.tree = tree;
    this.text = text;
  }

  /** Compact UTF-8 JSON, from which `fromText` makes an identical document. */
  toText(): Bytes {
    return (this.text ??= printJson(this.root));
  }

  toPlain(): PlainJson {
    return toPlain(this.root);
  }

  clone(): JsonDocument {
    const { text } = this;
    return text === undefined ? new JsonDocument(cloneJson(this.root)) : new JsonDocument(undefined, text);
  }

  memoryUsage(): number {
    return sizeOf(this.root);
  }
}
