/** Runs a race again and again, until one outcome has come `lead` times more than any other, and gives that. */
export async function commonest(race, lead = 4) {
  const counts = new Map();
  for (;;) {
    const outcome = JSON.stringify((await race()) ?? null);
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    const [[first, most], [, second] = [undefined, 0]] = [...counts].sort((a, b) => b[1] - a[1]);
    if (most - second >= lead) return JSON.parse(first);
  }
}
