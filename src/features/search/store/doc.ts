import type { Bytes } from '../../../protocol/reply';
import type { Hash } from '../../../types/hash/hash';
import type { JsonDocument } from '../../../types/json/document';
import type { Value } from '../results/values';
import type { Language } from '../text/languages';

export type Source = Hash | JsonDocument;

/** A key as one index knows it. Each write makes a new one, with a higher id. */
export class Doc {
  id = 0;
  /** How many words it has, each counted by its field's weight. */
  length = 0;
  maxFrequency = 0;
  /** What the attributes that keep a value have, by their place in the schema. */
  values?: (Value | undefined)[] = undefined;

  constructor(
    public key: Bytes,
    readonly source: Source,
    readonly score: number,
    readonly language: Language,
    readonly payload: Bytes | undefined,
  ) {}
}
