import { Dict } from '../../../data/dict';
import { keyword } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { notSupported, wrongArity } from '../../../kernel/commands/errors';
import { double, status, type Bytes, type Reply } from '../../../protocol/reply';
import { JsonDocument } from '../document';
import type { JsonPath } from '../path';
import { COMPACT, printJson, type Layout } from '../print';
import { select } from '../select';
import { isArray, isContainer, isInteger, isNumber, isObject, jsonTypeOf, sizeOf, type Json } from '../value';
import { asDocument, inspect, missingPath, pathOf, refuseMissingPath, unexpectedType } from './access';

const valuesAt = (document: JsonDocument, path: JsonPath): Json[] =>
  select(document.root, path.steps).map((match) => match.value);

function firstAt(document: JsonDocument, path: JsonPath): Json {
  const values = valuesAt(document, path);
  return values.length > 0 ? values[0] : refuseMissingPath(path);
}

function getOptions(args: Bytes[]): { layout: Layout; paths: JsonPath[] } {
  const layout = { ...COMPACT };
  const paths: JsonPath[] = [];
  // Irregular: options and paths come in any order, and an unknown word is a path.
  for (let index = 2; index < args.length; index++) {
    const word = keyword(args[index]);
    if (word === 'indent' || word === 'newline' || word === 'space') {
      if (++index === args.length) throw wrongArity('json.get');
      layout[word] = args[index];
    } else if (word === 'format') {
      throw notSupported('the FORMAT option of JSON.GET', 'Redis does not document it');
    } else if (word !== 'noescape') {
      paths.push(pathOf(args[index]));
    }
  }
  return { layout, paths: paths.length > 0 ? paths : [pathOf(undefined)] };
}

export const get: Handler = (client, args) => {
  const { layout, paths } = getOptions(args);
  const document = asDocument(client.db.readAny(args[1]));
  if (!document) return null;
  const read = paths.every((path) => path.isLegacy) ? firstAt : valuesAt;
  if (paths.length === 1) return printJson(read(document, paths[0]), layout);
  return printJson(Dict.from(paths.map((path) => [path.text, read(document, path)])), layout);
};

export const mget: Handler = (client, args) => {
  const path = pathOf(args.at(-1));
  return args.slice(1, -1).map((key) => {
    const document = client.db.readAny(key);
    if (!(document instanceof JsonDocument)) return null;
    const values = valuesAt(document, path);
    if (!path.isLegacy) return printJson(values);
    return values.length > 0 ? printJson(values[0]) : null;
  });
};

export const type: Handler = (client, args) => {
  const path = pathOf(args[2]);
  const document = asDocument(client.db.readAny(args[1]));
  const types = document && valuesAt(document, path).map(jsonTypeOf);
  const reply = (path.isLegacy ? types?.[0] : types) ?? null;
  return client.protocol === 3 ? [reply] : reply;
};

function toResp(value: Json): Reply {
  if (isNumber(value)) return isInteger(value) ? value : double(Number(value));
  if (!isContainer(value)) return typeof value === 'boolean' ? status(`${value}`) : value;
  if (isArray(value)) return [status('['), ...value.map(toResp)];
  return [status('{'), ...Array.from(value).flatMap(([name, member]) => [name, toResp(member)])];
}

export const resp: Handler = (client, args) => {
  const path = pathOf(args[2]);
  const document = asDocument(client.db.readAny(args[1]));
  if (!document) return null;
  return path.isLegacy ? toResp(firstAt(document, path)) : valuesAt(document, path).map(toResp);
};

export const memory: Handler = (client, args) => {
  const path = pathOf(args[3]);
  const document = asDocument(client.db.readAny(args[2]));
  if (!document) return path.isLegacy ? 0 : [];
  return path.isLegacy ? sizeOf(firstAt(document, path)) : valuesAt(document, path).map(sizeOf);
};

export const objkeys: Handler = (client, args) =>
  inspect(client, args, {
    is: isObject,
    answer: (object) => object.keys(),
    noMatch: () => null,
    otherType: (path) => missingPath(path, 'not an object'),
  });

export const objlen: Handler = (client, args) =>
  inspect(client, args, {
    is: isObject,
    answer: (object) => object.size,
    noKey: (path) => {
      if (!path.isLegacy) throw missingPath(path, 'not an object');
      return null;
    },
    noMatch: () => null,
    otherType: (_, found) => unexpectedType('object', found),
  });
