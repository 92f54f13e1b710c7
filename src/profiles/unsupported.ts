import { error } from '../kernel/commands/errors';
import type { Bytes, ReplyError } from '../protocol/reply';

/** What current clients can send but Redis 8.0 does not know. */
const NEWER_COMMANDS = `
  arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget armset arnext arop arring
  arscan arseek arset backup bitrangeintarray bless blmovem bzmove delex digest himport hotkeys increx lmovem msetex
  saddex sdiffcard sexpire sexpireat sexpiretime spersist spexpire spexpireat spexpiretime spttl sttl sunioncard
  trimslots vrange xackdel xcfgset xdelex xidmprecord xnack zmove zmovemember`;

/** The error for a command that is not in the table but that some Redis has. */
export function refuseUnsupported(args: Bytes[]): ReplyError | undefined {
  const shown = args[0].slice(0, 128);
  const name = shown.toLowerCase();
  if (!NEWER_COMMANDS.trim().split(/\s+/).includes(name)) return undefined;
  // It starts as Redis 8.0's own error does, since libraries look for those words before they fall back.
  return error(`unknown command '${shown}': redis-double does not support commands newer than Redis 8.0`);
}
