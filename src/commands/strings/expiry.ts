import type { Int64 } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { int64 } from '../arguments';
import { invalidExpireTime, syntaxError } from '../errors';
import { TIME_OPTIONS, toDeadline, type TimeForm } from '../expiry-options';

/** What SET and GETEX were told about expiry. An option may be repeated, but not mixed with another. */
export class ExpiryChoice {
  option?: string = undefined;
  private time: Bytes = '';

  choose(option: string, time: Bytes = ''): void {
    if (this.option !== undefined && this.option !== option) throw syntaxError();
    this.option = option;
    this.time = time;
  }

  deadline(client: Client): Int64 | undefined {
    const form = this.option && TIME_OPTIONS.get(this.option);
    return form ? parseDeadline(client, this.time, form) : undefined;
  }
}

export function parseDeadline({ server, command }: Client, arg: Bytes, form: TimeForm): Int64 {
  const time = int64(arg);
  const deadline = time > 0 ? toDeadline(time, form, server.now) : undefined;
  if (deadline === undefined) throw invalidExpireTime(`${command?.name}`);
  return deadline;
}
