// CLUSTERSCAN walks a whole cluster. Its cursor holds a hash tag, so it leads to the next node as a key would.
import { SLOT_COUNT, slotOf } from '../../data/slot';
import { typeOf } from '../../data/value';
import { memberOf } from '../../features/cluster/member';
import { parseSlot } from '../../features/cluster/slot-stats';
import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import { key } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { parseScanOptions } from '../../kernel/commands/scanning';
import type { Module } from '../../kernel/module';
import type { Bytes, Reply } from '../../protocol/reply';

const START = '0';
const CURSOR = /^[^-]*-(\{[^}]*\})-(\d{1,20})$/;
const TAG_DIGITS = [...'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'];

let tags: string[] | undefined;

/** For each slot, the first of the shortest tags that hash to it. */
function findTags(): string[] {
  const found = new Map<number, string>();
  for (let words = TAG_DIGITS; ; words = words.flatMap((word) => TAG_DIGITS.map((digit) => word + digit))) {
    for (const word of words) {
      const slot = slotOf(word);
      if (!found.has(slot)) found.set(slot, word);
      if (found.size === SLOT_COUNT) return Array.from({ length: SLOT_COUNT }, (_, each) => found.get(each) as string);
    }
  }
}

const cursorAt = (slot: number, position = 0): Bytes => `0-{${(tags ??= findTags())[slot]}}-${position}`;

/** Takes SLOT out, and leaves the options that SCAN has too. */
function splitOptions(args: Bytes[]): { scanArgs: Bytes[]; slot?: number; patternSlot?: number } {
  const scanArgs = args.slice(0, 2);
  let slot, patternSlot;
  for (let i = 2; i < args.length; i += 2) {
    const [option, word] = [keyword(args[i]), args[i + 1]];
    if (option === 'match') patternSlot = /^[^*?[\\{]*\{[^*?[\\}]+\}/.test(word ?? '') ? slotOf(word) : undefined;
    if (option !== 'slot' || word === undefined) scanArgs.push(...args.slice(i, i + 2));
    else if (slot === undefined) slot = parseSlot(word);
    else throw error('SLOT option can only be specified once');
  }
  return { scanArgs, slot, patternSlot };
}

function scanCluster(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const { slots, shard } = memberOf(client);
  const { scanArgs, slot, patternSlot } = splitOptions(args);
  const { count, matches, type } = parseScanOptions(client, scanArgs, 'keys');
  const only = slot ?? patternSlot;
  if (args[1] === START) return [(patternSlot ?? only) === only ? cursorAt(only ?? 0) : START, []];
  const [, tag, position] = CURSOR.exec(args[1]) ?? [];
  if (!tag) throw error('Invalid cursor');
  const first = slotOf(tag);
  if (slot !== undefined && slot !== first) throw error('Cursor slot mismatch with SLOT argument');
  if (only !== undefined && only !== first) return [only > first ? cursorAt(only) : START, []];

  // One pass over the node's keys serves all its slots from the cursor's up to the next node's.
  let end = first + 1;
  while (only === undefined && end < SLOT_COUNT && slots.ownerOf(end) === shard) end++;
  const names: Bytes[] = [];
  const next = db.keyspace.values.scan(server.random.order, Number(position), count, (name) => names.push(name));
  const isWanted = (name: Bytes): boolean => {
    const value = slotOf(name) >= first && slotOf(name) < end && matches(name) ? db.peek(name) : undefined;
    return value !== undefined && (type === undefined || typeOf(value).toLowerCase() === type);
  };
  const afterNode = only === undefined && end < SLOT_COUNT ? cursorAt(end) : START;
  return [next === 0 ? afterNode : cursorAt(first, next), names.filter(isWanted)];
}

export const clusterScan: Module = {
  name: 'cluster-scan',
  group: 'cluster',
  commands: [
    {
      name: 'clusterscan',
      arity: -2,
      since: 'valkey-9.1',
      flags: ['readonly'],
      acl: ['keyspace'],
      tips: ['nondeterministic_output', 'request_policy:special', 'response_policy:special'],
      keys: [key(1, ['not_key'])],
      findKeys: (args) => (args[1] === START ? [] : [{ index: 1, flags: ['not_key'] }]),
      run: scanCluster,
    },
  ],
};
