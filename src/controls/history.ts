import { HISTORY_LENGTH, noteOf } from '../kernel/history';
import type { Deployment } from '../network/deployment';
import { toEntry, toRecorded } from '../network/history';
import type { HistoryEntry, RecordedCommand } from '../network/history-shapes';
import { nodesAndSentinels } from '../network/sentinel';
import { adopt } from './own-realm';

/** The latest commands of all its nodes and sentinels, the oldest first. */
export function history(deployment: Deployment): HistoryEntry[] {
  return nodesAndSentinels(deployment)
    .flatMap((node) => node.server.history.all.map((note) => ({ node, note })))
    .sort((a, b) => a.note.order - b.note.order)
    .slice(-HISTORY_LENGTH)
    .map(({ node, note }) => toEntry(node, note));
}

/** A list of the commands that run from now on, whole. It grows for as long as anyone holds it. */
export function record(deployment: Deployment): RecordedCommand[] {
  const entries: RecordedCommand[] = [];
  const reference = new WeakRef(entries);
  const end: () => void = deployment.around('observe', (call) => {
    const log = reference.deref();
    if (log) log.push(adopt(toRecorded(noteOf(call.client, call.command, call.args))));
    else end();
    return call.proceed();
  });
  return entries;
}
