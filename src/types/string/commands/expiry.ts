import type { Int64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { int64 } from '../../../kernel/commands/arguments';
import { invalidExpireTime } from '../../../kernel/commands/errors';
import { timeOptions, toDeadline, type TimeForm } from '../../../kernel/commands/expiry-options';
import { value } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';

/** The time stays as it was written, since SET and GETEX check it only after all their options. */
export const EXPIRY_TIMES = timeOptions((form) => value((time) => ({ time, form })));

export function parseDeadline({ server, command }: Client, arg: Bytes, form: TimeForm): Int64 {
  const time = int64(arg);
  const deadline = time > 0 ? toDeadline(time, form, server.now) : undefined;
  if (deadline === undefined) throw invalidExpireTime(`${command?.name}`);
  return deadline;
}
