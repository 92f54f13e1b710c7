import { Random } from '../data/random';
import type { Bytes } from '../protocol/reply';
import type { Clock } from '../kernel/time/clock';
import type { CommandObserver } from '../kernel/server-state';
import type { Endpoint } from './endpoint';
import type { Faults } from '../controls/faults';
import { addTo, defaults, without, type Setup } from './options';

/** Which of a deployment's nodes hold the data. */
export interface Layout {
  readonly kind: 'standalone' | 'cluster' | 'sentinel';
  readonly masters: readonly Endpoint[];
  masterOf(key: Bytes): Endpoint;
  /** Undoes what a test did to the layout, once the nodes have been reset. */
  reset?(): void;
}

/** What the controls act on: one server, a cluster, or a master with its replica. They share a clock and faults. */
export class Deployment {
  readonly nodes: Endpoint[];
  readonly clock: Clock;
  layout: Layout;
  private seed = Math.floor(Math.random() * 2 ** 32);
  /** What was asked for this one in particular, which `configure` leaves alone. */
  private readonly own: Setup = {};
  private activeFaults?: Faults;
  private readonly observers = new Set<CommandObserver>();

  constructor(first: Endpoint) {
    this.nodes = [first];
    this.clock = first.server.clock;
    this.layout = { kind: 'standalone', masters: [first], masterOf: () => first };
    this.apply({ ...defaults, randomSeed: defaults.randomSeed ?? this.seed });
  }

  get randomSeed(): number {
    return this.seed;
  }

  set randomSeed(seed: number) {
    this.seed = seed;
    this.nodes.forEach(({ server }, index) => (server.random = new Random(seed + index)));
  }

  get faults(): Faults {
    const { Faults } = require('../controls/faults') as typeof import('../controls/faults');
    if (!this.activeFaults) this.useFaults(new Faults());
    return this.activeFaults as Faults;
  }

  /** Throws if a setup does not suit it. Otherwise gives a function that applies it. */
  prepare(given: Setup, scope: 'own' | 'default'): () => void {
    const setup = scope === 'own' ? given : without(given, this.own);
    if (setup.presets) for (const node of this.nodes) node.checkFit(setup.presets);
    return () => {
      if (scope === 'own') addTo(this.own, setup);
      this.apply(setup);
    };
  }

  add(node: Endpoint): void {
    const { server } = node;
    node.deployment = this;
    server.clock = this.clock;
    server.presets = this.layout.masters[0].server.presets;
    server.adoptSettings(this.layout.masters[0].server);
    server.random = new Random(this.seed + this.nodes.length);
    server.useFaults(this.activeFaults);
    this.observers.forEach((observer) => server.observers.add(observer));
    this.nodes.push(node);
  }

  remove(node: Endpoint): void {
    this.nodes.splice(this.nodes.indexOf(node), 1);
    node.server.useFaults(undefined);
    this.observers.forEach((observer) => node.server.observers.delete(observer));
  }

  /** Returns a function that ends the observing. */
  observe(observer: CommandObserver): () => void {
    this.observers.add(observer);
    for (const { server } of this.nodes) server.observers.add(observer);
    return () => {
      this.observers.delete(observer);
      for (const { server } of this.nodes) server.observers.delete(observer);
    };
  }

  /** Lets each node catch up with the clock. */
  tick(): void {
    for (const { server } of this.nodes) server.turn(() => server.expiry.sweepIfDue());
  }

  reset(): void {
    // Delayed commands run first, so that none writes into the next test.
    const faults = this.activeFaults;
    this.useFaults(undefined);
    faults?.hurry();
    for (const node of this.nodes) node.reset();
    this.layout.reset?.();
    this.randomSeed = this.seed;
  }

  private apply({ clock, randomSeed, presets }: Setup): void {
    if (clock !== undefined) this.clock.follow(clock === 'follow');
    if (randomSeed !== undefined) this.randomSeed = randomSeed;
    if (presets) for (const { server } of this.nodes) server.preset(presets);
  }

  private useFaults(faults: Faults | undefined): void {
    this.activeFaults = faults;
    for (const { server } of this.nodes) server.useFaults(faults);
  }
}
