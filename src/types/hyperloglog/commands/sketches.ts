import type { ByteBuffer, StringValue } from '../../../data/byte-buffer';
import type { Client } from '../../../kernel/client';
import { key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import type { Database } from '../../../kernel/database';
import { OK, ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { estimateRegisters } from '../estimate';
import {
  addElement,
  countSketch,
  createSketch,
  emptyRegisters,
  isCountStale,
  isDense,
  isSketch,
  makeDense,
  markCountStale,
  mergeInto,
  raiseRegister,
} from '../sketch';

function checked(value: StringValue): StringValue {
  if (!isSketch(value)) throw new ReplyError('WRONGTYPE Key is not a valid HyperLogLog string value.');
  return value;
}

/** The sketch that was found at a key, ready to be edited in place. */
export function editable(db: Database, sketchKey: Bytes, value: StringValue | undefined): ByteBuffer | undefined {
  if (value === undefined) return undefined;
  checked(value);
  return db.obtainBuffer(sketchKey);
}

/** Merges the sketches at some keys one by one, so that the first faulty one decides the error. */
function readUnion(db: Database, keys: Bytes[]): { registers: Uint8Array; hasDense: boolean } {
  const registers = emptyRegisters();
  let hasDense = false;
  for (const sketchKey of keys) {
    const value = db.readString(sketchKey);
    if (value === undefined) continue;
    mergeInto(registers, checked(value));
    hasDense ||= isDense(value);
  }
  return { registers, hasDense };
}

function pfadd({ db, server }: Client, args: Bytes[]): Reply {
  const found = editable(db, args[1], db.findString(args[1]));
  const sketch = found ?? db.put(args[1], createSketch());
  const maxSparseBytes = server.config['hll-sparse-max-bytes'];
  let changes = found ? 0 : 1;
  for (let i = 2; i < args.length; i++) if (addElement(sketch, args[i], maxSparseBytes)) changes++;
  if (changes === 0) return 0;
  markCountStale(sketch);
  db.changed(args[1], 'string', 'pfadd', changes);
  return 1;
}

function pfcount({ db }: Client, args: Bytes[]): Reply {
  if (args.length > 2) return estimateRegisters(readUnion(db, args.slice(1)).registers);
  const sketch = editable(db, args[1], db.readString(args[1]));
  if (!sketch) return 0;
  const wasStale = isCountStale(sketch);
  const count = countSketch(sketch);
  if (wasStale) {
    // Storing the count changes the string's bytes.
    db.changed(args[1]);
  }
  return count;
}

function pfmerge({ db, server }: Client, args: Bytes[]): Reply {
  const { registers, hasDense } = readUnion(db, args.slice(1));
  const sketch = editable(db, args[1], db.findString(args[1])) ?? db.put(args[1], createSketch());
  if (hasDense) {
    makeDense(sketch, registers);
  } else {
    const maxSparseBytes = server.config['hll-sparse-max-bytes'];
    for (let register = 0; register < registers.length; register++) {
      if (registers[register] > 0) raiseRegister(sketch, register, registers[register], maxSparseBytes);
    }
  }
  markCountStale(sketch);
  db.changed(args[1], 'string', 'pfadd');
  return OK;
}

export const sketchCommands: CommandDefinition[] = [
  {
    name: 'pfadd',
    arity: -2,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['hyperloglog'],
    keys: [key(1, ['RW', 'insert'])],
    run: pfadd,
  },
  {
    name: 'pfcount',
    arity: -2,
    flags: ['readonly', 'may_replicate'],
    acl: ['hyperloglog'],
    keys: [keyRange(1, ['RW', 'access'])],
    run: pfcount,
  },
  {
    name: 'pfmerge',
    arity: -2,
    flags: ['write', 'denyoom'],
    acl: ['hyperloglog'],
    keys: [key(1, ['RW', 'access', 'insert']), keyRange(2, ['RO', 'access'])],
    run: pfmerge,
  },
];
