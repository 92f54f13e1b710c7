import { misuse } from '../data/usage';
import type { Deployment } from '../network/deployment';
import type { Endpoint } from '../network/endpoint';
import { fromBuffer, fromText, toText } from '../protocol/bytes';
import { formatDouble } from '../protocol/double';
import type { Bytes, Reply } from '../protocol/reply';

export type Argument = string | number | bigint | Uint8Array;

/** A reply in its RESP2 shape. An integer that a number cannot hold comes as a string. */
export type CallResult = string | number | null | CallResult[];

function toBytes(argument: Argument): Bytes {
  if (typeof argument === 'string') return fromText(argument);
  if (typeof argument === 'number' || typeof argument === 'bigint') return `${argument}`;
  if (ArrayBuffer.isView(argument)) return fromBuffer(argument);
  throw misuse(`expected a string, a number or a Buffer, not ${argument === null ? 'null' : typeof argument}`);
}

function toResult(reply: Reply): CallResult {
  if (typeof reply === 'string') return toText(reply);
  if (reply === null || typeof reply === 'number') return reply;
  if (typeof reply === 'boolean') return Number(reply);
  if (typeof reply === 'bigint') return Number.isSafeInteger(Number(reply)) ? Number(reply) : `${reply}`;
  if (Array.isArray(reply)) return reply.map(toResult);
  if (!('kind' in reply)) return toText(fromBuffer(reply));
  if (reply.kind === 'error') throw Object.assign(new Error(toText(reply.message)), { name: 'ReplyError' });
  if (reply.kind === 'null-array') return null;
  if (reply.kind === 'double') return reply.text ?? formatDouble(reply.value);
  if ('text' in reply) return toText(reply.text);
  const items = reply.items.map(toResult);
  return reply.kind === 'keyed' ? items.flatMap((item, i) => (i % 2 === 0 ? [[item, items[i + 1]]] : [])) : items;
}

function toCommand(args: Argument[]): Bytes[] {
  if (args.length === 0) throw misuse('call() needs a command');
  return args.map(toBytes);
}

const run = ({ server, client }: Endpoint, args: Bytes[]): CallResult =>
  toResult(server.turn(() => server.dispatch(client, args)));

/** The nodes that a command concerns: its key's master, or else those that its tips name. */
function nodesFor({ layout, nodes }: Deployment, args: Bytes[]): readonly Endpoint[] {
  if (nodes.length === 1) return nodes;
  const command = layout.masters[0].server.commands.find(args);
  const [first] = (command?.accepts(args.length) && command.locateKeys(args)) || [];
  if (first) return [layout.masterOf(args[first.index])];
  const tips = command?.definition.tips ?? [];
  if (tips.includes('request_policy:all_nodes')) return nodes;
  return tips.includes('request_policy:all_shards') ? layout.masters : [layout.masters[0]];
}

/** Runs a command on one server, with no connection. */
export const callOn = (node: Endpoint, args: Argument[]): CallResult => run(node, toCommand(args));

function combine(total: CallResult, next: CallResult): CallResult {
  if (typeof total === 'number' && typeof next === 'number') return total + next;
  return Array.isArray(total) && Array.isArray(next) ? total.concat(next) : (total ?? next);
}

/** What is asked of a whole cluster's keys, such as DBSIZE or KEYS, is added up. */
export function call(deployment: Deployment, args: Argument[]): CallResult {
  const bytes = toCommand(args);
  const results = nodesFor(deployment, bytes).map((node) => run(node, bytes));
  const isAboutKeys = results.length > 1 && deployment.nodes[0].server.commands.find(bytes)?.family === 'keys';
  return isAboutKeys ? results.reduce(combine) : results[0];
}
