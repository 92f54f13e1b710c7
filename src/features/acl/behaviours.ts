import { Behaviour } from '../../kernel/behaviour';
import type { Server } from '../../kernel/server';
import type { Selector } from './selector';

/** Whether a user is shown with `sanitize-payload` before any rule has said so. */
export const SHOWS_USUAL_FLAGS = new Behaviour(true);

/** The rules about commands that are shown for a selector, after `+@all` or `-@all`. */
export const SHOWN_RULES = new Behaviour<(selector: Selector, server: Server) => Selector['commandRules']>(
  ({ commandRules }) => commandRules,
);

/** Whether there are selectors, and keys that may be only read or only written. */
export const HAS_SELECTORS = new Behaviour(true);

/** Whether a user may be limited to some databases. Such a version has no flags about payloads either. */
export const HAS_DATABASE_RULES = new Behaviour(false);
