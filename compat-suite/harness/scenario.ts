import type { Topology } from './backends';
import type { Expectations } from './recording';
import type { Session, Variant } from './session';

export interface Scenario {
  name: string;
  variants: Variant[];
  run(session: Session): Promise<void>;
  /** Runs one variant at a time, to bound memory. */
  isLarge?: boolean;
  /** What it runs on, if not one server. There is one of each, so variants take turns. */
  topology?: Topology;
  /** For a module's commands: the module, and the replies that its documentation gives. */
  documented?: { module: string; replies: Expectations };
}

/** The same scenario on a cluster or behind a sentinel. The mock serves those in memory only, so not on the wire. */
export const on = (topology: Topology, scenario: Scenario): Scenario => ({
  ...scenario,
  topology,
  variants: scenario.variants.filter(({ client }) => client !== 'wire'),
});
