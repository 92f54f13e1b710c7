import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import { status, type Bytes, type Reply } from '../../../protocol/reply';
import { isInReach } from '../../slots';
import { JsonDocument } from '../document';
import { Members } from '../object';
import { JsonPath } from '../path';
import { COMPACT, isCompact, printJson, type Layout } from '../print';
import { isArray, isContainer, isNumber, isObject, jsonTypeOf, sizeOf, type Json } from '../value';
import { inspect, missingPath, readDocument, unexpectedType, valuesAt, valuesToShow, type JsonHandler } from './access';
import { ROOT, type Arguments } from './arguments';
import { formatOf, formatted, needsResp3, numberReply, type Format } from './formats';

function firstAt(document: JsonDocument, path: JsonPath, shown = path.normalized): Json {
  const values = valuesAt(document, path);
  if (values.length === 0) throw missingPath(shown);
  return values[0];
}

function getOptions(client: Client, args: Arguments): { layout: Layout; format: Format; paths: JsonPath[] } {
  let layout = COMPACT;
  let format: Format = 'text';
  const paths: JsonPath[] = [];
  // Irregular: options and paths come in any order, and an unknown word is a path.
  for (let arg; (arg = args.optionalText()) !== undefined;) {
    const word = arg.toLowerCase();
    if (word === 'indent' || word === 'newline' || word === 'space') {
      layout = { ...layout, [word]: args.text() };
    } else if (word === 'format') {
      if (client.protocol === 2 && paths.length === 0) throw needsResp3();
      const asked = formatOf(args.text(), 'STRING');
      if (client.protocol === 3) format = asked;
    } else if (word !== 'noescape') {
      paths.push(new JsonPath(arg));
    }
  }
  return { layout, format, paths: paths.length > 0 ? paths : [ROOT] };
}

/** A legacy path's first match, if it has one, or the list of a JSONPath's. */
function printAt(document: JsonDocument, path: JsonPath, layout = COMPACT): Bytes | undefined {
  if (path.isRoot && isCompact(layout)) return path.isLegacy ? document.toText() : `[${document.toText()}]`;
  if (!path.isLegacy) return printJson(valuesToShow(document, path), layout);
  const values = valuesAt(document, path);
  return values.length > 0 ? printJson(values[0], layout) : undefined;
}

export const get: JsonHandler = (client, args) => {
  const key = args.next();
  const { layout, format, paths } = getOptions(client, args);
  const document = readDocument(client, key);
  if (!document) return null;
  if (paths.length === 1 && format === 'text') {
    const text = printAt(document, paths[0], layout);
    if (text === undefined) throw missingPath(paths[0].normalized);
    return text;
  }
  if (format !== 'text') {
    return paths.map((path) =>
      (path.isValid ? valuesToShow(document, path) : []).map((one) => formatted(one, format, layout)),
    );
  }
  const isLegacy = paths.every((path) => path.isLegacy);
  const read = (path: JsonPath): Json => (isLegacy ? firstAt(document, path, path.text) : valuesToShow(document, path));
  return printJson(Members.from(paths.filter((path) => path.isValid).map((path) => [path.text, read(path)])), layout);
};

export const mget: JsonHandler = (client, args) => {
  const keys = [args.next()];
  while (args.left > 1) keys.push(args.next());
  const path = args.path();
  return keys.map((key) => {
    const document = isInReach(client.server, keys[0], key) && client.db.readAny(key);
    return document instanceof JsonDocument && path.isValid ? (printAt(document, path) ?? null) : null;
  });
};

export const type: JsonHandler = (client, args) => {
  const [key, path] = [args.next(), args.optionalPath()];
  const document = readDocument(client, key);
  const types = document && (!path.isLegacy || path.isValid) ? valuesAt(document, path).map(jsonTypeOf) : undefined;
  const reply = (path.isLegacy ? types?.[0] : types) ?? null;
  return client.protocol === 3 ? [reply] : reply;
};

function toResp(value: Json): Reply {
  if (isNumber(value)) return numberReply(value);
  if (!isContainer(value)) return typeof value === 'boolean' ? status(`${value}`) : value;
  if (isArray(value)) return [status('['), ...value.map(toResp)];
  return [status('{'), ...value.map((member, name) => [name, toResp(member)]).flat()];
}

/** The answer for a legacy path's first match, or for each of a JSONPath's. */
function describe(
  document: JsonDocument | undefined,
  path: JsonPath,
  answer: (value: Json) => Reply,
  noKey: (path: JsonPath) => Reply,
): Reply {
  if (!document) return noKey(path);
  return path.isLegacy ? answer(firstAt(document, path)) : valuesToShow(document, path).map(answer);
}

export const resp: JsonHandler = (client, args) => {
  const [key, path] = [args.next(), args.pathOrRoot()];
  return describe(readDocument(client, key), path, toResp, () => null);
};

export const debug: JsonHandler = (client, args) => {
  switch (args.text().toLowerCase()) {
    case 'memory':
      return describe(readDocument(client, args.next()), args.optionalPath(), sizeOf, (path) =>
        path.isLegacy ? 0 : [],
      );
    case 'help':
      return ['MEMORY <key> [path] - reports memory usage', 'HELP                - this message'];
    default:
      throw error('unknown subcommand - try `JSON.DEBUG HELP`');
  }
};

export const objkeys: JsonHandler = (client, args) =>
  inspect(client.db.readAny(args.next()), args.optionalPath(), {
    is: isObject,
    answer: (object) => object.names.slice(),
    otherType: (path) => missingPath(path.normalized, 'not an object'),
  });

export const objlen: JsonHandler = (client, args) =>
  inspect(client.db.readAny(args.next()), args.optionalPath(), {
    is: isObject,
    answer: (object) => object.size,
    noKey: (path) => {
      if (!path.isLegacy) throw missingPath(path.text, 'not an object');
      return null;
    },
    otherType: (_, found) => unexpectedType('object', found),
  });
