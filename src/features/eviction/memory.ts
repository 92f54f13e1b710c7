import type { ScriptRun } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Write } from '../../kernel/writes';
import { ReplyError, type Reply } from '../../protocol/reply';
import { isQueued } from '../transactions/transactions';
import { QUEUES_WITHOUT_MEMORY } from './behaviours';
import { sampleBytes, STARTUP_BYTES } from './estimate';
import { Frequencies } from './frequencies';
import { MemoryLimit } from './limit';

export interface MemoryFigures {
  readonly used: number;
  /** The most that was in use at a time when someone asked. */
  readonly peak: number;
  readonly dataset: number;
}

const needsRoomInQueue = (call: Call): boolean => !QUEUES_WITHOUT_MEMORY.in(call.client.server) && isQueued(call);

/** How much a server would use, and what it does when that is too much. */
export class Memory implements Attachment {
  frequencies?: Frequencies = undefined;
  evictedKeys = 0;
  private limit?: MemoryLimit = undefined;
  private peak = 0;
  /** A script that has begun to write must be able to finish. */
  private readonly writingScripts = new WeakSet<ScriptRun>();
  private readonly hook: Switch;
  private readonly writeListener: Switch;
  private readonly useListener: Switch;

  constructor(private readonly server: Server) {
    this.hook = server.around('memory', (call) => this.check(call));
    this.writeListener = server.writes.add((write) => this.noteWrite(write));
    this.useListener = server.lookups.add(({ kind, db, key }) => {
      if (kind === 'use') this.frequencies?.noteUse(db.keyspace, key);
    });
  }

  /** Follows a change of the limit or the policy. */
  update(): void {
    const { server } = this;
    const isLimited = server.config.maxmemory > 0;
    const isLfu = server.config['maxmemory-policy'].endsWith('lfu');
    this.limit = isLimited ? (this.limit ?? new MemoryLimit(server, this)) : undefined;
    this.frequencies = isLfu ? (this.frequencies ?? new Frequencies(server)) : undefined;
    this.hook.set(isLimited);
    this.writeListener.set(isLimited || isLfu);
    this.useListener.set(isLfu);
    this.limit?.enforce();
  }

  figures(): MemoryFigures {
    const { databases } = this.server;
    const used =
      this.limit?.measure() ?? databases.reduce((bytes, db) => bytes + sampleBytes(db.keyspace), STARTUP_BYTES);
    this.peak = Math.max(this.peak, used);
    return { used, peak: this.peak, dataset: used - STARTUP_BYTES };
  }

  info(section: string): InfoFields | undefined {
    return section === 'stats' ? { evicted_keys: this.evictedKeys } : undefined;
  }

  resetStats(): void {
    this.evictedKeys = this.peak = 0;
  }

  /** Makes room if it can, before any command that a client sent. */
  private check(call: Call): Reply {
    const { script } = call.client;
    if (!script) this.limit?.enforce();
    const isExempt = script !== undefined && (script.flags !== undefined || this.writingScripts.has(script));
    if (this.limit?.isExceeded && !isExempt && (call.has('denyoom') || needsRoomInQueue(call))) {
      return call.refuse(new ReplyError("OOM command not allowed when used memory > 'maxmemory'."));
    }
    if (script && call.command.isWrite) this.writingScripts.add(script);
    return call.proceed();
  }

  private noteWrite(write: Write): void {
    if (write.kind === 'value') {
      this.limit?.noteWrite(write.db.keyspace, write.key);
      this.frequencies?.noteWrite(write.db.keyspace, write.key);
    } else if (write.kind === 'detail' && write.eventClass === 'new') {
      this.frequencies?.set(write.db.keyspace, write.key);
    }
  }
}
