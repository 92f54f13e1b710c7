import type { ModuleName } from '../../test/support/real-modules';
import type { Topology } from './backends';
import type { Session, Variant } from './session';

export interface Scenario {
  name: string;
  variants: Variant[];
  run(session: Session): Promise<void>;
  /** Runs one variant at a time, to bound memory. */
  isLarge?: boolean;
  /** What it runs on, if not one server. There is one of each, so variants take turns. */
  topology?: Topology;
  /** It runs live only on a server with these modules. */
  needs?: ModuleName[];
  /** It runs only on this version or a later one. */
  since?: string;
}

/** The same scenario on a cluster or behind a sentinel. The mock serves those in memory only, so not on the wire. */
export const on = (topology: Topology, scenario: Scenario): Scenario => ({
  ...scenario,
  topology,
  variants: scenario.variants.filter(({ client }) => client !== 'wire'),
});

/** The same scenarios, marked as using the commands of these modules. */
export const needing = (needs: ModuleName[], scenarios: Scenario[]): Scenario[] =>
  scenarios.map((scenario) => ({ ...scenario, needs }));

/** The same scenario, for the versions from one on: '7.0', 'valkey-8.1' or '7.4 valkey-9.0'. */
export const since = (version: string, scenario: Scenario): Scenario => ({ ...scenario, since: version });
