import { ReplyError, type Bytes } from '../../../protocol/reply';
import { compileExpression } from '../expression/compile';
import { parseExpression } from '../expression/parser';
import { isTrue, toNumber, type Value } from '../results/values';
import type { Definition } from '../schema/definition';
import { languageNamed } from '../text/languages';
import { Doc, type Source } from './doc';
import { fieldReader, type Reader } from './reading';

/** Which keys an index takes in, and what it notes of each beside its fields. */
export class Rules {
  private readonly filter?: (key: Bytes, source: Source) => Value;
  private readonly readScore?: Reader;
  private readonly readLanguage?: Reader;
  private readonly readPayload?: Reader;

  constructor(private readonly definition: Definition) {
    const { filter, scoreField, languageField, payloadField } = definition;
    const { keyType } = definition;
    const paths = [scoreField, languageField, keyType === 'HASH' ? payloadField : undefined];
    [this.readScore, this.readLanguage, this.readPayload] = paths.map((path) =>
      path === undefined ? undefined : fieldReader({ keyType, fields: [] }, path),
    );
    if (filter === undefined) return;
    const readers: Reader[] = [];
    // To a filter all that a hash holds is text, even in a NUMERIC field.
    const fields = definition.fields.map((field) => ({ ...field, type: 'TEXT' as const }));
    const evaluate = compileExpression(
      parseExpression(filter),
      (name) => readers.push(fieldReader({ keyType, fields }, name)) - 1,
    );
    this.filter = (key, source) => evaluate({ values: readers.map((read) => read({ source, key })) });
  }

  covers(key: Bytes): boolean {
    const { prefixes } = this.definition;
    for (let i = 0; i < prefixes.length; i++) if (key.startsWith(prefixes[i])) return true;
    return false;
  }

  passes(key: Bytes, source: Source): boolean {
    try {
      return !this.filter || isTrue(this.filter(key, source));
    } catch (error) {
      // In Redis a filter that cannot be worked out, as for a missing field, lets the key in.
      if (error instanceof ReplyError) return true;
      throw error;
    }
  }

  /** Throws a ReplyError for a language that we cannot stem. */
  newDoc(key: Bytes, source: Source): Doc {
    const score = toNumber(this.readScore?.({ source, key })) ?? this.definition.score;
    const languageName = this.readLanguage?.({ source, key });
    const language = typeof languageName === 'string' ? languageNamed(languageName) : undefined;
    const payload = this.readPayload?.({ source, key });
    return new Doc(
      key,
      source,
      Math.fround(score),
      language ?? this.definition.language,
      typeof payload === 'string' ? payload : undefined,
    );
  }
}
