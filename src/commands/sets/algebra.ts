import { isInteger, MemberSet, type SetLimits } from '../../data/set';
import { set, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { nonNegative, Options, positive } from '../arguments';
import { countedKeys, key, keyRange, type CommandDefinition } from '../define';
import { error, syntaxError } from '../errors';

type Operation = (sets: MemberSet[], limits: SetLimits) => MemberSet;

const EMPTY = new MemberSet();

const readSets = ({ db }: Client, names: Bytes[]): MemberSet[] =>
  names.map((name) => db.read(name, MemberSet) ?? EMPTY);

/** In the order of the smallest set. */
function common(sets: MemberSet[], limit = Infinity): Bytes[] {
  const [smallest, ...others] = sets.sort((a, b) => a.size - b.size);
  const found: Bytes[] = [];
  const completes = (member: Bytes): boolean =>
    others.every((other) => other.has(member)) && found.push(member) === limit;
  if (smallest.encoding === 'intset') smallest.toArray().some(completes);
  else smallest.members.some((_, member) => completes(member));
  return found;
}

const intersection: Operation = (sets, limits) => {
  const members = common(sets);
  const result = new MemberSet();
  if (members.length > limits['set-max-intset-entries'] || !members.every(isInteger)) result.encoding = 'listpack';
  for (const member of members) result.add(member, limits);
  return result;
};

const union: Operation = (sets, limits) =>
  MemberSet.from(
    sets.flatMap((members) => members.toArray()),
    limits,
  );

const difference: Operation = ([first, ...rest], limits) => {
  const others = rest.filter((other) => other !== EMPTY);
  if (others.includes(first)) return new MemberSet();
  // Either look each member up in the others, or copy and remove theirs: whichever is less work.
  const lookups = Math.floor((first.size * (others.length + 1)) / 2);
  if (lookups <= others.reduce((total, other) => total + other.size, first.size)) {
    return MemberSet.from(
      first.toArray().filter((member) => !others.some((other) => other.has(member))),
      limits,
    );
  }
  const result = MemberSet.from(first.toArray(), limits);
  for (const other of others) for (const member of other.members.keys()) result.delete(member);
  return result;
};

/** The command that answers with the result, and the one that stores it. */
function operation(
  name: string,
  operate: Operation,
  list = (sets: MemberSet[], limits: SetLimits): Bytes[] => operate(sets, limits).toArray(),
): CommandDefinition[] {
  return [
    {
      name,
      arity: -2,
      flags: ['readonly'],
      acl: ['set'],
      tips: ['nondeterministic_output_order'],
      keys: [keyRange(1, ['RO', 'access'])],
      run: (client, args) => set(list(readSets(client, args.slice(1)), client.server.config)),
    },
    {
      name: `${name}store`,
      arity: -3,
      flags: ['write', 'denyoom'],
      acl: ['set'],
      keys: [key(1, ['OW', 'update']), keyRange(2, ['RO', 'access'])],
      run(client, args) {
        const result = operate(readSets(client, args.slice(2)), client.server.config);
        client.db.store(args[1], result, 'set', `${name}store`);
        return result.size;
      },
    },
  ];
}

function countCommon(client: Client, args: Bytes[]): Reply {
  const end = 2 + positive(args[1], 'numkeys should be greater than 0');
  if (end > args.length) throw error("Number of keys can't be greater than number of args");
  let limit = 0;
  for (const options = new Options(args, end); options.remaining > 0;) {
    if (options.keyword() !== 'limit') throw syntaxError();
    limit = nonNegative(options.value(), "LIMIT can't be negative");
  }
  return common(readSets(client, args.slice(2, end)), limit || Infinity).length;
}

export const algebraCommands: CommandDefinition[] = [
  ...operation('sinter', intersection, (sets) => common(sets)),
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
