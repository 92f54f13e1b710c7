import { Behaviour } from '../../kernel/behaviour';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';

/** A section of INFO as a version shows it, if at all. `section` is in lower case. */
export const INFO_SECTION = new Behaviour<
  (fields: InfoFields, section: string, server: Server) => InfoFields | undefined
>((fields) => fields);
