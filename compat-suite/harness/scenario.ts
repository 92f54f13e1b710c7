import type { Expectations } from './recording';
import type { Session, Variant } from './session';

export interface Scenario {
  name: string;
  variants: Variant[];
  run(session: Session): Promise<void>;
  /** Runs one variant at a time, to bound memory. */
  isLarge?: boolean;
  /** For a module's commands: the module, and the replies that its documentation gives. */
  documented?: { module: string; replies: Expectations };
}
