import { SLOT_COUNT } from '../../data/slot';
import { BLOCKED } from '../../kernel/blocking';
import type { Client } from '../../kernel/client';
import { container, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { memberOf } from '../cluster/member';
import { isInCluster } from '../replication/topology';
import { parsePlan } from './plan';
import { Session } from './session';

const { hrtime } = process;

class HotKeys implements Attachment {
  session?: Session = undefined;
  private readonly hook: Switch;

  constructor(server: Server) {
    this.hook = server.around('measure', (call) => this.measure(call));
  }

  begin(session: Session): void {
    this.session = session;
    this.hook.set(true);
  }

  info(section: string): InfoFields | undefined {
    if (section !== 'hotkeys') return undefined;
    return this.session ? { 'hotkeys-tracking-active': +this.session.isActive, 'hotkeys-cmd-cpu-time': 0 } : {};
  }

  reset(): void {
    this.session = undefined;
    this.hook.set(false);
  }

  private measure(call: Call): Reply {
    const startedAt = hrtime.bigint();
    const reply = call.proceed();
    if (!this.session?.isActive) this.hook.set(false);
    else if (reply !== BLOCKED) this.session.note(call, reply, Math.ceil(Number(hrtime.bigint() - startedAt) / 1000));
    return reply;
  }
}

/** A run of one slot is shown as that slot alone. */
function slotRanges(client: Client, slots?: readonly number[]): Reply[] {
  let ranges = [[0, SLOT_COUNT - 1]];
  if (slots) {
    const ends = slots.filter((slot, i) => slots[i + 1] !== slot + 1);
    ranges = slots.filter((slot, i) => slots[i - 1] !== slot - 1).map((first, i) => [first, ends[i]]);
  } else if (isInCluster(client.server)) ranges = memberOf(client).slots.rangesOf(memberOf(client).shard);
  return ranges.map(([first, last]) => (first === last ? [first] : [first, last]));
}

function subcommand(name: string, run: (state: HotKeys, client: Client, args: Bytes[]) => Reply): CommandDefinition {
  const tips = ['request_policy:special'];
  return {
    name,
    arity: name === 'start' ? -2 : 2,
    flags: ['admin', 'noscript'],
    tips: name === 'get' ? ['nondeterministic_output', ...tips, 'response_policy:special'] : tips,
    run: (client, args) => run(client.server.get(HotKeys), client, args),
  };
}

const subcommands = [
  subcommand('start', (state, client, args) => {
    if (state.session?.isActive) throw error('hotkey tracking session already in progress');
    state.begin(new Session(client.server, parsePlan(client, args)));
    return OK;
  }),
  subcommand('stop', ({ session }) => {
    if (!session?.isActive) return null;
    session.stop();
    return OK;
  }),
  subcommand('get', ({ session }, client) =>
    session ? [session.report(slotRanges(client, session.plan.slots))] : null,
  ),
  subcommand('reset', (state) => {
    if (state.session?.isActive) throw error('hotkey tracking session in progress, stop tracking first');
    state.reset();
    return OK;
  }),
];

export const hotKeys: Module = {
  name: 'hotkeys',
  group: 'server',
  commands: [{ ...container('hotkeys', [], subcommands), since: '8.6' }],
  attach: (server) => new HotKeys(server),
};
