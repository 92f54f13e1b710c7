import { expect, test } from 'vitest';
import { isHeavy } from '../../src/kernel/module-set';
import { Server } from '../../src/kernel/server';
import { payloadOf, valueOf } from '../../src/features/persistence/payloads';
import { Stream } from '../../src/types/stream/stream';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

// Another test may have loaded a module already, which would hide a name that its pattern misses.
test.each(REDIS_8_0.modules.filter(isHeavy).filter(({ owns }) => owns))('$name owns all its names', (heavy) => {
  const { commands = [], types = [] } = heavy.load();
  const names = [
    ...commands.map(({ name }) => name.toLowerCase()),
    ...types.flatMap(({ name, plain }) => [name, ...(plain.tags ?? [])]),
  ];
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !heavy.owns!.test(name))).toEqual([]);
});

test('a stream is read by a server that has not loaded streams yet', () => {
  // Each copy of the profile has tables of its own.
  const [writer, reader] = [0, 1].map(() => new Server({ ...REDIS_8_0 }));
  const payload = payloadOf(writer, new Stream()).toString('latin1');
  expect(reader.modules.loaded.map(({ name }) => name)).not.toContain('stream');
  expect(valueOf(reader, payload)).toBeInstanceOf(Stream);
});
