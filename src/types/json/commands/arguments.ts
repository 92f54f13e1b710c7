import { parseInt64 } from '../../../data/integer';
import { wrongArity } from '../../../kernel/commands/errors';
import { ReplyError, type Bytes } from '../../../protocol/reply';
import { isText, parseArgument, parseJson, requireUtf8 } from '../parse';
import { JsonPath } from '../path';
import type { Json } from '../value';

/** A missing path is the legacy root, in both protocols. */
export const ROOT = new JsonPath('.');

/** For a value to calculate or compare with. */
export const operandOf = (text: Bytes): Json => parseJson(text, { errorPrefix: 'ERR ' });

/**
 * The JSON commands take their arguments one by one, so another fault may come before a missing one is noticed.
 * Most never look at extra ones.
 */
export class Arguments {
  private at = 1;

  constructor(
    private readonly name: string,
    private readonly args: Bytes[],
  ) {}

  get left(): number {
    return this.args.length - this.at;
  }

  wrongNumber(): ReplyError {
    return wrongArity(this.name);
  }

  peek(): Bytes | undefined {
    return this.args[this.at];
  }

  next(): Bytes {
    if (this.left === 0) throw this.wrongNumber();
    return this.args[this.at++];
  }

  text(): Bytes {
    return requireUtf8(this.next());
  }

  /** An argument that is not UTF-8 counts as missing. */
  optionalText(): Bytes | undefined {
    const arg = this.left > 0 ? this.next() : undefined;
    return arg !== undefined && isText(arg) ? arg : undefined;
  }

  path(): JsonPath {
    return new JsonPath(this.text());
  }

  pathOrRoot(): JsonPath {
    return this.left > 0 ? this.path() : ROOT;
  }

  /** The same, but a path that is not UTF-8 counts as missing. */
  optionalPath(): JsonPath {
    const text = this.optionalText();
    return text === undefined ? ROOT : new JsonPath(text);
  }

  integer(): number {
    const index = parseInt64(this.next());
    if (index === undefined) throw new ReplyError("Couldn't parse as integer");
    return Number(index);
  }

  /** One or more. */
  values(): Json[] {
    const values: Json[] = [];
    do values.push(parseArgument(this.text()));
    while (this.left > 0);
    return values;
  }
}
