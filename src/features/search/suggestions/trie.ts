/** A radix trie whose branches are kept with the best-scoring first. The order of a walk decides a completion's ties. */
export class Branch<Entry extends { readonly score: number }> {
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
    const rest = text.slice(shared);
    // Redis forgets to raise it for a text that ends inside a label.
    if (!isSplit || rest !== '') this.best = Math.max(this.best, score);
    if (rest === '') return void (this.entry = entry);

    const { children } = this;
    const at = children.findIndex(({ label }) => label[0] === rest[0]);
    if (at >= 0) {
      children[at].put(rest, score, entry);
      if (children[at - 1]?.best < children[at].best) this.sort();
      return;
    }
    const leaf = new Branch<Entry>(rest, score);
    leaf.entry = entry;
    const before = children.findIndex((child) => (isSplit ? rest < child.label : child.best < score));
    children.splice(before < 0 ? children.length : before, 0, leaf);
  }

  /** `text` begins with what its label may share. The branches on the way are tidied, even if it is not there. */
  remove(text: string): void {
    if (text.startsWith(this.label)) {
      const rest = text.slice(this.label.length);
      if (rest === '') this.entry = undefined;
      else this.children.find(({ label }) => label[0] === rest[0])?.remove(rest);
    }
    this.children = this.children.filter(({ entry, children }) => entry || children.length > 0);
    for (const child of this.children) child.absorbOnlyChild();
    this.best = this.children.reduce((most, { best }) => Math.max(most, best), this.entry?.score ?? 0);
    this.sort();
  }

  /** Visits the entries, carrying a state down through each label. Where `step` gives none, it goes no further. */
  walk<State>(
    above: State,
    step: (state: State, label: string, best: number) => State | undefined,
    visit: (entry: Entry, state: State) => void,
  ): void {
    const state = step(above, this.label, Math.max(this.best, this.entry?.score ?? 0));
    if (state === undefined) return;
    if (this.entry) visit(this.entry, state);
    for (const child of this.children) child.walk(state, step, visit);
  }

  private sort(): void {
    this.children.sort((a, b) => b.best - a.best || (a.label < b.label ? -1 : 1));
  }

  private absorbOnlyChild(): void {
    if (this.entry || this.children.length !== 1) return;
    const [{ label, entry, children, best }] = this.children;
    Object.assign(this, { label: this.label + label, entry, children, best });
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
