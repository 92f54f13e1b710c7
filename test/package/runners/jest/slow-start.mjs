import setUp from './slow-setup.cjs';

await setUp();

test('fails', () => {
  process.stdout.write('the test has run\n');
  throw new Error('as it should');
});
