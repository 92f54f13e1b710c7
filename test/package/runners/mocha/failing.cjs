it('fails', () => {
  throw new Error('as it should');
});

it('fails again', () => {
  throw new Error('as it should');
});
