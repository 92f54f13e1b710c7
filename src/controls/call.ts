import { kindOf } from '../data/plain/text';
import { misuse } from '../data/usage';
import type { Deployment } from '../network/deployment';
import type { Endpoint } from '../network/endpoint';
import { fromBuffer, fromText } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { toResult } from '../protocol/result';

export type Argument = string | number | bigint | Uint8Array;

/** A reply in its RESP2 shape. An integer that a number cannot hold comes as a string. */
export type CallResult = string | number | null | CallResult[];

function toBytes(argument: Argument): Bytes {
  if (typeof argument === 'string') return fromText(argument);
  if (typeof argument === 'number' || typeof argument === 'bigint') return `${argument}`;
  if (kindOf(argument) === 'Uint8Array') return fromBuffer(argument);
  const given = argument === undefined || argument === null ? argument : kindOf(argument);
  throw misuse(`call() takes strings, numbers and Buffers, not ${given}`);
}

function throwError(message: string): never {
  throw Object.assign(new Error(message), { name: 'ReplyError' });
}

function toCommand(args: Argument[]): Bytes[] {
  if (args.length === 0) throw misuse('call() needs a command');
  return args.map(toBytes);
}

const run = ({ server, client }: Endpoint, args: Bytes[]): CallResult =>
  toResult(
    server.turn(() => server.dispatch(client, args)),
    throwError,
  );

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
