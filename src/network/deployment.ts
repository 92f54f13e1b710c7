import { Random } from '../data/random';
import type { Around, Stage } from '../kernel/dispatch';
import type { Switch } from '../kernel/switchboard';
import type { Clock } from '../kernel/time/clock';
import type { Bytes } from '../protocol/reply';
import { prepareConversion } from './conversion';
import type { Endpoint } from './endpoint';
import { addTo, choosesProfile, defaults, profileOf, without, type Setup } from './options';
import { applyPresets, checkPresets } from './presets';

/** Which of a deployment's nodes hold the data. */
export interface Layout {
  readonly kind: 'standalone' | 'cluster' | 'sentinel';
  readonly masters: readonly Endpoint[];
  masterOf(key: Bytes): Endpoint;
  /** Undoes what a test did to the layout, once the nodes have been reset. */
  reset?(): void;
  /** Brings the nodes that hold no data to the version of the others. */
  followVersion?(): void;
}

function hookUp({ server }: Endpoint, [stage, hook]: readonly [Stage, Around]): Switch {
  const added = server.around(stage, hook);
  added.set(true);
  return added;
}

/** What the controls act on: one server, a cluster, or a master with its replica. They share a clock and hooks. */
export class Deployment {
  readonly nodes: Endpoint[];
  readonly clock: Clock;
  layout: Layout;
  private seed = Math.floor(Math.random() * 2 ** 32);
  /** What was asked for this one in particular, which `configure` leaves alone. */
  readonly own: Setup = {};
  /** Each hook, with its switch in every node. */
  private readonly hooks = new Map<readonly [Stage, Around], Map<Endpoint, Switch>>();
  private readonly resetActions: (() => void)[] = [];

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

  /** Throws if a setup does not suit it. Otherwise gives a function that applies it. */
  prepare(given: Setup, scope: 'own' | 'default'): () => void {
    const setup = scope === 'own' ? given : without(given, this.own);
    if (setup.presets) for (const node of this.nodes) node.checkFit(setup.presets);
    const profile = choosesProfile(setup) ? profileOf(setup, this.own) : this.nodes[0].server.profile;
    if (setup.presets || choosesProfile(setup))
      checkPresets([defaults.presets, this.own.presets, setup.presets], profile);
    const conversions = this.nodes.map(({ server }) => prepareConversion(server, profile));
    return () => {
      if (scope === 'own') addTo(this.own, setup);
      for (const convert of conversions) convert();
      this.layout.followVersion?.();
      this.apply(setup);
    };
  }

  add(node: Endpoint): void {
    const { server } = node;
    node.deployment = this;
    server.clock = this.clock;
    server.adopt(this.layout.masters[0].server);
    server.random = new Random(this.seed + this.nodes.length);
    this.hooks.forEach((switches, hook) => switches.set(node, hookUp(node, hook)));
    this.nodes.push(node);
  }

  remove(node: Endpoint): void {
    this.nodes.splice(this.nodes.indexOf(node), 1);
    this.hooks.forEach((switches) => switches.get(node)?.set(false));
  }

  /** Hooks the dispatch of every node, present and to come, until the returned function is called. */
  around(...hook: readonly [Stage, Around]): () => void {
    const switches = new Map(this.nodes.map((node) => [node, hookUp(node, hook)]));
    this.hooks.set(hook, switches);
    return () => {
      this.hooks.delete(hook);
      switches.forEach((each) => each.set(false));
    };
  }

  /** Runs an action once, ahead of the next reset. */
  beforeReset(action: () => void): void {
    this.resetActions.push(action);
    for (const node of this.nodes) node.onUse?.();
  }

  /** Lets each node catch up with the clock. */
  tick(): void {
    for (const { server } of this.nodes) server.turn(() => server.expiry.sweepIfDue());
  }

  reset(): void {
    for (const action of this.resetActions.splice(0)) action();
    for (const node of this.nodes) node.reset();
    this.layout.reset?.();
    this.randomSeed = this.seed;
  }

  private apply({ clock, randomSeed, presets }: Setup): void {
    if (clock !== undefined) this.clock.follow(clock === 'follow');
    if (randomSeed !== undefined) this.randomSeed = randomSeed;
    if (presets) for (const { server } of this.nodes) applyPresets(server, presets);
  }
}
