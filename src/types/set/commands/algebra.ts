import type { TableOrder } from '../../../data/table-order';
import type { Client } from '../../../kernel/client';
import { nonNegative, positive } from '../../../kernel/commands/arguments';
import { countedKeys, key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, value } from '../../../kernel/commands/options';
import { set, type Bytes, type Reply } from '../../../protocol/reply';
import { isInteger, MemberSet, type SetLimits } from '../set';

type Lister = (members: MemberSet) => Bytes[];
type Operation = (sets: MemberSet[], limits: SetLimits, list: Lister) => MemberSet;
type Answer = (sets: MemberSet[], limits: SetLimits, order: TableOrder) => Bytes[];

const asStored: Lister = (members) => members.toArray();

const EMPTY = new MemberSet();

const readSets = ({ db }: Client, names: Bytes[]): MemberSet[] =>
  names.map((name) => db.read(name, MemberSet) ?? EMPTY);

const smallestFirst = (sets: MemberSet[]): MemberSet[] => sets.toSorted((a, b) => a.size - b.size);

/** In the order of the smallest set. */
function common(sets: MemberSet[], list: Lister): Bytes[] {
  const [smallest, ...others] = smallestFirst(sets);
  return list(smallest).filter((member) => others.every((other) => other.has(member)));
}

const intersection: Operation = (sets, limits, list) => {
  const members = common(sets, list);
  const result = new MemberSet();
  if (members.length > limits['set-max-intset-entries'] || !members.every(isInteger)) result.encoding = 'listpack';
  for (const member of members) result.add(member, limits);
  return result;
};

const union: Operation = (sets, limits, list) => MemberSet.from(sets.flatMap(list), limits);

const difference: Operation = ([first, ...rest], limits, list) => {
  const others = rest.filter((other) => other !== EMPTY);
  if (others.includes(first)) return new MemberSet();
  // Either look each member up in the others, or copy and remove theirs: whichever is less work.
  const lookups = Math.floor((first.size * (others.length + 1)) / 2);
  if (lookups <= others.reduce((total, other) => total + other.size, first.size)) {
    return MemberSet.from(
      list(first).filter((member) => !others.some((other) => other.has(member))),
      limits,
    );
  }
  const result = MemberSet.from(list(first), limits);
  for (const other of others) for (const member of other.members.keys()) result.delete(member);
  return result;
};

/** Redis gathers a reply in a hash table, unless every input is an intset. */
const gathered =
  (operate: Operation): Answer =>
  (sets, limits, order) => {
    const result = operate(sets, limits, asStored);
    if (sets.some(({ encoding }) => encoding !== 'intset')) result.encoding = 'hashtable';
    return result.list(order);
  };

/** A listpack keeps the order in which its inputs were read, accidents and all. */
function toStore(operate: Operation, sets: MemberSet[], limits: SetLimits, order: TableOrder): MemberSet {
  let result = operate(sets, limits, asStored);
  if (result.encoding === 'listpack' && sets.some(({ encoding }) => encoding === 'hashtable')) {
    result = operate(sets, limits, (members) => members.list(order));
    result.isShuffled = true;
  }
  result.isShuffled ||= result.encoding !== 'intset' && sets.some(({ isShuffled }) => isShuffled);
  return result;
}

/** The command that answers with the result, and the one that stores it. */
function operation(name: string, operate: Operation, answer = gathered(operate)): CommandDefinition[] {
  return [
    {
      name,
      arity: -2,
      flags: ['readonly'],
      acl: ['set'],
      tips: ['nondeterministic_output_order'],
      keys: [keyRange(1, ['RO', 'access'])],
      run: (client, args) =>
        set(answer(readSets(client, args.slice(1)), client.server.config, client.server.random.order)),
    },
    {
      name: `${name}store`,
      arity: -3,
      flags: ['write', 'denyoom'],
      acl: ['set'],
      keys: [key(1, ['OW', 'update']), keyRange(2, ['RO', 'access'])],
      run(client, args) {
        const { config, random } = client.server;
        const result = toStore(operate, readSets(client, args.slice(2)), config, random.order);
        client.db.store(args[1], result, 'set', `${name}store`);
        return result.size;
      },
    },
  ];
}

const CARDINALITY_OPTIONS = declareOptions({ limit: value((arg) => nonNegative(arg, "LIMIT can't be negative")) });

function countCommon(client: Client, args: Bytes[]): Reply {
  const end = 2 + positive(args[1], 'numkeys should be greater than 0');
  if (end > args.length) throw error("Number of keys can't be greater than number of args");
  const { limit } = CARDINALITY_OPTIONS.parse(client, args, end);
  const [smallest, ...others] = smallestFirst(readSets(client, args.slice(2, end)));
  let count = 0;
  smallest.members.some((_, member) => others.every((other) => other.has(member)) && ++count === limit);
  return count;
}

export const algebraCommands: CommandDefinition[] = [
  ...operation('sinter', intersection, (sets, _, order) => common(sets, (members) => members.list(order))),
  ...operation('sunion', union),
  ...operation('sdiff', difference),
  {
    name: 'sintercard',
    arity: -3,
    flags: ['readonly'],
    acl: ['set'],
    keys: [countedKeys(1, ['RO', 'access'])],
    run: countCommon,
  },
];
