/** A radix trie whose branches are kept with the best-scoring first. The order of a walk decides a completion's ties. */
export class Branch<Entry> {
  entry?: Entry = undefined;
  children: Branch<Entry>[] = [];

  constructor(
    public label: string,
    /** The highest score that has been put under it. */
    private best: number,
  ) {}

  /** `text` begins with what its label may share. */
  put(text: string, score: number, entry: Entry): void {
    let shared = 0;
    while (shared < this.label.length && this.label[shared] === text[shared]) shared++;
    const isSplit = shared < this.label.length;
    if (isSplit) this.splitAt(shared);
    this.best = Math.max(this.best, score);
    const rest = text.slice(shared);
    if (rest === '') return void (this.entry = entry);

    const { children } = this;
    const at = children.findIndex(({ label }) => label[0] === rest[0]);
    if (at >= 0) {
      children[at].put(rest, score, entry);
      const isOutOfOrder = children[at - 1]?.best < children[at].best || children[at].best < children[at + 1]?.best;
      if (isOutOfOrder) children.sort((a, b) => b.best - a.best || (a.label < b.label ? -1 : 1));
      return;
    }
    const leaf = new Branch<Entry>(rest, score);
    leaf.entry = entry;
    const before = children.findIndex((child) => (isSplit ? rest < child.label : child.best < score));
    children.splice(before < 0 ? children.length : before, 0, leaf);
  }

  /** For a text that is there, less this branch's label. */
  remove(rest: string): void {
    if (rest === '') return void (this.entry = undefined);
    const at = this.children.findIndex(({ label }) => label[0] === rest[0]);
    const child = this.children[at];
    child.remove(rest.slice(child.label.length));
    if (!child.entry && child.children.length === 0) this.children.splice(at, 1);
  }

  /** Visits the entries, carrying a state down through each label. Where `step` gives none, it goes no further. */
  walk<State>(
    above: State,
    step: (state: State, label: string) => State | undefined,
    visit: (entry: Entry, state: State) => void,
  ): void {
    const state = step(above, this.label);
    if (state === undefined) return;
    if (this.entry) visit(this.entry, state);
    for (const child of this.children) child.walk(state, step, visit);
  }

  private splitAt(length: number): void {
    const tail = new Branch<Entry>(this.label.slice(length), this.best);
    tail.entry = this.entry;
    tail.children = this.children;
    this.label = this.label.slice(0, length);
    this.entry = undefined;
    this.children = [tail];
  }
}
