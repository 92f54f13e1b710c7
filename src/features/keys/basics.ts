import { typeOf } from '../../data/value';
import { key, keyRange, type CommandDefinition } from '../../kernel/commands/define';
import type { Database } from '../../kernel/database';
import { status, type Bytes } from '../../protocol/reply';

type Traits = Pick<CommandDefinition, 'name' | 'flags' | 'keys'>;

/** A command that does something to each key and says for how many it could. */
function counting(traits: Traits, act: (db: Database, name: Bytes) => boolean): CommandDefinition {
  return {
    ...traits,
    arity: -2,
    acl: ['keyspace'],
    tips: ['request_policy:multi_shard', 'response_policy:agg_sum'],
    run({ db }, args) {
      let count = 0;
      for (let i = 1; i < args.length; i++) if (act(db, args[i])) count++;
      return count;
    },
  };
}

const deleted = [keyRange(1, ['RM', 'delete'])];
const lookedAt = [keyRange(1, ['RO'])];

export const basicCommands: CommandDefinition[] = [
  counting({ name: 'del', flags: ['write'], keys: deleted }, (db, name) => db.delete(name)),
  counting({ name: 'unlink', flags: ['write', 'fast'], keys: deleted }, (db, name) => db.delete(name)),
  counting(
    { name: 'exists', flags: ['readonly', 'fast'], keys: lookedAt },
    (db, name) => db.inspect(name) !== undefined,
  ),
  counting({ name: 'touch', flags: ['readonly', 'fast'], keys: lookedAt }, (db, name) => {
    const exists = db.readAny(name) !== undefined;
    // Even under CLIENT NO-TOUCH.
    if (exists) db.markUsed(name);
    return exists;
  }),
  {
    name: 'type',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['keyspace'],
    keys: [key(1, ['RO'])],
    run({ db }, [, name]) {
      const value = db.inspect(name);
      return status(value === undefined ? 'none' : typeOf(value));
    },
  },
];
