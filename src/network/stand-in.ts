import type { Bytes, Reply, ReplyError } from '../protocol/reply';
import { Server } from '../kernel/server';
import type { Client } from '../kernel/client';
import type { Clock } from '../kernel/time/clock';
import type { Command, CommandTable } from '../kernel/commands/command';
import type { Faults } from '../controls/faults';
import type { Presets } from './presets';

/** A server that a test can make misbehave. */
export class StandIn extends Server {
  /** The nodes of a cluster share one. */
  declare clock: Clock;
  /** A cluster's node and a sentinel each have their own. */
  declare commands: CommandTable;
  /** Told whenever something may change, so that `resetAll` can pass over the servers that nothing has touched. */
  onUse?: () => void = undefined;
  presets: Presets = new Map();
  private faults?: Faults = undefined;

  constructor() {
    super();
    this.atStartUp(() => this.apply(this.presets));
  }

  /** Gives it settings now, and again after each reset. */
  preset(presets: Presets): void {
    this.presets = new Map([...this.presets, ...presets]);
    this.turn(() => this.apply(presets));
  }

  override turn<T>(action: () => T): T {
    this.onUse?.();
    return super.turn(action);
  }

  override wake(client: Client): void {
    this.onUse?.();
    super.wake(client);
  }

  useFaults(faults: Faults | undefined): void {
    this.onUse?.();
    this.faults = faults;
    this.interceptor = faults && ((client, args) => faults.postpone(this, client, args));
  }

  override dispatch(client: Client, args: Bytes[]): Reply {
    const { faults } = this;
    const command = faults && client.link && this.commands.find(args);
    if (!faults || !command) return super.dispatch(client, args);
    const error = faults.errorFor(command, args);
    if (error) {
      client.command = command;
      return this.reject(client, error);
    }
    // The connection drops in place of the reply, which a blocking command may give much later.
    if (faults.losesReply(client, command, args)) client.reply = () => client.close();
    return super.dispatch(client, args);
  }

  override refuseNested(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
    // A transaction's commands met the faults when they were queued.
    return (client.caller?.link && this.faults?.errorFor(command, args)) ?? super.refuseNested(client, command, args);
  }

  private apply(presets: Presets): void {
    if (presets.size > 0) (require('./presets') as typeof import('./presets')).applyPresets(this, presets);
  }
}
