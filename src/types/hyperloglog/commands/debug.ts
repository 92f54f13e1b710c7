import { Random } from '../../../data/random';
import type { Client } from '../../../kernel/client';
import { cString, keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { OK, ReplyError, status, type Bytes, type Reply } from '../../../protocol/reply';
import { REGISTER_COUNT } from '../hash';
import { describeRuns } from '../runs';
import { addElement, countSketch, createSketch, isDense, makeDense, registersOf } from '../sketch';
import { editable } from './sketches';

const SELF_TEST_ELEMENTS = 100_000;
/** Six standard errors. */
const SELF_TEST_TOLERANCE = (6 * 1.04) / Math.sqrt(REGISTER_COUNT);

function pfdebug({ db }: Client, args: Bytes[]): Reply {
  const word = keyword(args[1]);
  if (word === 'simd') {
    if (!['on', 'off'].includes(keyword(args[2]))) throw error('Argument must be ON or OFF');
    return status('disabled');
  }
  const sketch = editable(db, args[2], db.findString(args[2]));
  if (!sketch) throw error('The specified key does not exist');
  const wasDense = isDense(sketch);
  if (word === 'encoding') return status(wasDense ? 'dense' : 'sparse');
  if (word === 'decode') {
    if (wasDense) throw error('HLL encoding is not sparse');
    return describeRuns(sketch.view());
  }
  if (word !== 'todense' && word !== 'getreg') throw error(`Unknown PFDEBUG subcommand '${cString(args[1])}'`);
  const registers = registersOf(sketch);
  if (!wasDense) {
    makeDense(sketch, registers);
    db.noted(args[2], 'string', undefined, 1);
  }
  return word === 'getreg' ? Array.from(registers) : Number(!wasDense);
}

/** Checks that registers survive packing, that the two forms agree, and that counts are as close as theory says. */
function pfselftest({ server }: Client): Reply {
  const check = (holds: boolean, fault: string): void => {
    if (!holds) throw new ReplyError(`TESTFAILED ${fault}`);
  };
  const random = new Random(1);
  const registers = Uint8Array.from({ length: REGISTER_COUNT }, () => random.below(64));
  const [packed, sparse, dense] = [createSketch(), createSketch(), createSketch()];
  makeDense(packed, registers);
  check(
    registersOf(packed).every((value, index) => value === registers[index]),
    'Register error',
  );

  makeDense(dense);
  for (let added = 0, goal = 1; goal <= SELF_TEST_ELEMENTS; goal *= 10) {
    for (; added < goal; added++) {
      for (const sketch of [sparse, dense]) addElement(sketch, `${added}`, server.config['hll-sparse-max-bytes']);
    }
    const count = Number(countSketch(dense));
    check(countSketch(sparse) === count, 'dense/sparse disagree');
    check(Math.abs(count - goal) <= Math.ceil(goal * SELF_TEST_TOLERANCE), 'Too big error');
  }
  return OK;
}

export const debugCommands: CommandDefinition[] = [
  {
    name: 'pfdebug',
    arity: 3,
    flags: ['write', 'denyoom', 'admin'],
    acl: ['hyperloglog'],
    keys: [key(2, ['RW', 'access'])],
    run: pfdebug,
  },
  { name: 'pfselftest', arity: 1, flags: ['admin'], acl: ['hyperloglog'], run: pfselftest },
];
