/** Turns a hook or a listener on and off. It starts off, so a feature that is not in use costs a command nothing. */
export interface Switch {
  set(isOn: boolean): void;
}

/** Items that are each on or off. */
export class Switchboard<Item> {
  /** Those that are on, in the order in which they were added. Each change makes a new array. */
  active: readonly Item[] = [];
  private readonly byPlace = new Map<number, Item>();
  private added = 0;

  add(item: Item): Switch {
    const place = this.added++;
    return {
      set: (isOn) => {
        if (this.byPlace.has(place) === isOn) return;
        if (isOn) this.byPlace.set(place, item);
        else this.byPlace.delete(place);
        this.active = [...this.byPlace].sort(([a], [b]) => a - b).map(([, each]) => each);
      },
    };
  }
}

/** Tells listeners of events. */
export class Feed<Event> extends Switchboard<(event: Event) => void> {
  get isHeard(): boolean {
    return this.active.length > 0;
  }

  emit(event: Event): void {
    const { active } = this;
    for (let i = 0; i < active.length; i++) active[i](event);
  }
}
