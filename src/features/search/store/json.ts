import { ReplyError, type Bytes } from '../../../protocol/reply';
import type { JsonDocument } from '../../../types/json/document';
import { JsonPath, type Step } from '../../../types/json/path';
import { isSingle, select } from '../../../types/json/select';
import type { Json } from '../../../types/json/value';

/** Undefined if the text is no JSONPath. Redis mostly takes such a one, which then selects nothing. */
function stepsOf(path: Bytes): Step[] | undefined {
  if (!path.startsWith('$')) return undefined;
  try {
    return new JsonPath(path).steps;
  } catch (error) {
    if (error instanceof ReplyError) return undefined;
    throw error;
  }
}

export function selector(path: Bytes): (document: JsonDocument) => Json[] {
  const steps = stepsOf(path);
  return ({ root }) => (steps ? select(root, steps).map(({ value }) => value) : []);
}

export const isJsonPath = (path: Bytes): boolean => !!stepsOf(path);

export const selectsMany = (path: Bytes): boolean => !stepsOf(path)?.every(isSingle);

export const isUnordered = (path: Bytes): boolean => isJsonPath(path) && selectsMany(path);
