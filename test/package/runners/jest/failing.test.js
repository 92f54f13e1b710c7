test('fails', () => {
  throw new Error('as it should');
});
