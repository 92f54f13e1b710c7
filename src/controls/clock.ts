import { checkMilliseconds } from '../data/usage';
import type { Scope } from './scope';

export const CLOCK_OPERATIONS = {
  'clock.now': ({ deployment }: Scope): number => deployment.clock.now(),
  'clock.advance'({ deployment }: Scope, milliseconds: number): void {
    deployment.clock.advance(checkMilliseconds('the time to advance', milliseconds));
    deployment.tick();
  },
  'clock.freeze'({ deployment }: Scope, at?: number): void {
    deployment.tick();
    deployment.clock.freeze(at === undefined ? undefined : checkMilliseconds('the time to freeze at', at));
    deployment.tick();
  },
  'clock.unfreeze': ({ deployment }: Scope): void => deployment.clock.unfreeze(),
};
