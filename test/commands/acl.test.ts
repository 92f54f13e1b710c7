import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { show } from '../../compat-suite/harness/value';
import { besideRedis } from '../support/beside-redis';
import { hasRealRedis } from '../support/real-redis';

const RULES = `on OFF nopass resetpass reset >a >b <a clearselectors skip-sanitize-payload allkeys resetkeys allchannels
  resetchannels allcommands nocommands +@all -@all +@read -@read +@WRITE -@write +@slow -@slow +@fast -@dangerous +@pubsub
  +@connection -@connection +@admin +@keyspace -@keyspace +get -get +set +copy +sort +client -client +client|id -client|id
  +object|freq -object +command -command|count +select|0 +SELECT|1 +select -select +debug|SLEEP ~* ~a* ~b %R~a* %W~a* %R~* %W~b
  %RW~c % %R %RW &* &a* &b (+@all) (~a* +get) (+@all %R~* &b) ( ) (%W~* +@write)`.split(/\s+/);

const CALLS =
  `GET a; GET b; SET a 1; SET b 1 GET; MGET a b c; COPY a b; EXISTS b; DEL a; LMOVE a b LEFT LEFT; SORT a STORE b;
  ZUNIONSTORE b 2 a c; ZUNIONSTORE b 9 a; BITFIELD a GET u8 0; XREAD STREAMS a b 0 0; OBJECT FREQ a; CLIENT ID; CLIENT LIST;
  COMMAND; COMMAND COUNT; SELECT 0; SELECT 1; DEBUG sleep 0; PUBLISH a x; SPUBLISH b x; SUBSCRIBE a b; PSUBSCRIBE a*;
  PSUBSCRIBE ab; UNSUBSCRIBE c; HELLO; PING; ROLE; WATCH a; MEMORY USAGE b`
    .split(/;\s+/)
    .map((call) => ['ACL', 'DRYRUN', 'u', ...call.split(' ')]);

describe.skipIf(!hasRealRedis)('beside real Redis', () => {
  const to = besideRedis();

  test('random rules are shown and enforced in the same way', async () => {
    const batches = fc.array(fc.array(fc.constantFrom(...RULES), { maxLength: 6 }), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(batches, async (rules) => {
        const setUp = rules.map((batch) => ['ACL', 'SETUSER', 'u', ...batch]);
        const commands = [['ACL', 'DELUSER', 'u'], ...setUp, ['ACL', 'LIST'], ['ACL', 'GETUSER', 'u'], ...CALLS];
        const [mock, real] = await Promise.all(
          [to.mock, to.real].map(async (connection) =>
            (await connection.pipeline(commands)).map((reply, i) => `${commands[i].join(' ')}: ${show(reply)}`),
          ),
        );
        expect(mock).toEqual(real);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
