// Who holds a lock, and whether they still run. A process id alone cannot tell: ids are used again, mean nothing in
// another container, and stay the same when a worker thread ends.
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { sha1 } from '../data/digest';
import { fromText } from '../protocol/bytes';
import { codeOf } from './failure';

export interface Claimant {
  readonly pid: number;
  /** The same for all who share process ids. */
  readonly place: string;
  /** The thread's id and when it began, where the system tells. Otherwise both are 0. */
  readonly thread: number;
  readonly since: number;
}

const START_TIME_FIELD = 19;

/** Empty where the system has no such entry. */
function fromProc(read: (path: string, encoding: 'utf8') => string, path: string): string {
  try {
    return read(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** In the kernel's ticks. It is 0 for a thread that has ended, even if its parent has yet to notice. */
function startOf(pid: number, thread: number): number {
  const stat = fromProc(readFileSync, `${pid}/task/${thread}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return /^[ZX]?$/.test(fields[0]) ? 0 : Number(fields[START_TIME_FIELD]);
}

export function thisClaimant(): Claimant {
  const { pid } = process;
  const thread = Number(fromProc(readlinkSync, 'thread-self').split('/')[2] ?? 0);
  const system = fromProc(readFileSync, 'sys/kernel/random/boot_id') + fromProc(readlinkSync, 'self/ns/pid');
  return { pid, place: sha1(fromText(system || hostname())).slice(0, 12), thread, since: startOf(pid, thread) };
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** For a claimant of this place, whose last sign of life was so many milliseconds ago. */
export const isAlive = ({ pid, thread, since }: Claimant, silence: number): boolean =>
  since > 0 ? startOf(pid, thread) === since : isRunning(pid) && silence < 1000 * uptime();
