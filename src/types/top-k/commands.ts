import { cString } from '../../data/c-string';
import { parseInt64 } from '../../data/integer';
import type { Client } from '../../kernel/client';
import type { Handler } from '../../kernel/commands/define';
import { atLeast, between, editor, exactly, facts, moduleCommands } from '../../kernel/commands/module-commands';
import { double, OK, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { realNumber, wholeNumber } from '../sketch-common/numbers';
import { byteLengthOf, DEFAULT_SHAPE, TopK, type TopKShape } from './sketch';

const MAX_UINT32 = 2 ** 32 - 1;
const MAX_INCREMENT = 100_000;
const BAD_INCREMENT = `TopK: increment must be an integer greater or equal to 0${' '.repeat(28)}and smaller or equal to 100,000`;

function existing(sketch: TopK | undefined): TopK {
  if (!sketch) throw new ReplyError('TopK: key does not exist');
  return sketch;
}

function readShape([k, width, depth, decay]: Bytes[]): TopKShape {
  const size = (arg: Bytes, name: string): number => wholeNumber(arg, `TopK: invalid ${name}`, 1, MAX_UINT32);
  const shape = { k: size(k, 'k'), ...DEFAULT_SHAPE };
  if (decay === undefined) return shape;
  return {
    ...shape,
    width: size(width, 'width'),
    depth: size(depth, 'depth'),
    decay: realNumber(decay, "TopK: invalid decay value. must be '<= 1' & '> 0'", (rate) => rate > 0 && rate <= 1),
  };
}

const reserve: Handler = ({ db }, args) => {
  if (db.findAny(args[1]) !== undefined) throw new ReplyError('TopK: key already exists');
  const shape = readShape(args.slice(2));
  if (byteLengthOf(shape) >= 2 ** 64) throw new ReplyError('ERR Insufficient memory to create topk data structure');
  db.put(args[1], new TopK(shape));
  return OK;
};

/** Redis gives an item back only up to its first zero byte. */
function addOne({ server }: Client, sketch: TopK, item: Bytes, increment: number): Reply {
  const expelled = sketch.add(item, increment, server.random);
  return expelled === undefined ? null : cString(expelled);
}

const add: Handler = (client, args) => {
  const sketch = existing(client.db.find(args[1], TopK));
  return args.slice(2).map((item) => addOne(client, sketch, item, 1));
};

/** A bad increment gets an error in the list, and ends it. */
const increment: Handler = (client, args) => {
  const sketch = existing(client.db.find(args[1], TopK));
  const replies: Reply[] = [];
  for (let at = 2; at < args.length; at += 2) {
    const amount = Number(parseInt64(args[at + 1]));
    if (!(amount >= 0 && amount <= MAX_INCREMENT)) return [...replies, new ReplyError(BAD_INCREMENT)];
    replies.push(addOne(client, sketch, args[at], amount));
  }
  return replies;
};

const forEachItem =
  (ask: (sketch: TopK, item: Bytes) => Reply): Handler =>
  ({ db }, args) => {
    const sketch = existing(db.read(args[1], TopK));
    return args.slice(2).map((item) => ask(sketch, item));
  };

const list: Handler = ({ db }, [, key, option]) => {
  const withCounts = option !== undefined;
  if (withCounts && !'withcount'.startsWith(option.toLowerCase())) throw new ReplyError('WITHCOUNT keyword expected');
  const replies: Reply[] = [];
  const { leaders } = existing(db.read(key, TopK));
  const places = leaders.ranked();
  for (let i = 0; i < places.length && leaders.counts[places[i]] > 0; i++) {
    replies.push(cString(leaders.items[places[i]]!));
    if (withCounts) replies.push(leaders.counts[places[i]]);
  }
  return replies;
};

const info: Handler = ({ db }, [, key]) => {
  const { k, width, depth, decay } = existing(db.read(key, TopK)).shape;
  return facts({ k, width, depth, decay: double(decay) });
};

const WRITE = ['write', 'denyoom'] as const;
const READ = ['readonly'] as const;

export const commands = moduleCommands('topk', [
  {
    name: 'topk.reserve',
    takes: (count) => count === 3 || count === 6,
    flags: WRITE,
    isFast: true,
    run: editor(reserve),
  },
  { name: 'topk.add', takes: atLeast(3), flags: WRITE, run: editor(add) },
  { name: 'topk.incrby', takes: (count) => count >= 4 && count % 2 === 0, flags: WRITE, run: editor(increment) },
  {
    name: 'topk.query',
    takes: atLeast(3),
    flags: READ,
    run: forEachItem(({ leaders }, item) => leaders.places.has(item)),
  },
  { name: 'topk.count', takes: atLeast(3), flags: READ, run: forEachItem((sketch, item) => sketch.countOf(item)) },
  { name: 'topk.list', takes: between(2, 3), flags: READ, run: list },
  { name: 'topk.info', takes: exactly(2), flags: READ, isFast: true, run: info },
]);
