import { shutDown } from '../features/persistence/shutdown';
import type { Server } from '../kernel/server';
import { ReplyError } from '../protocol/reply';
import { settingOf } from './settings';

/** npm passes on a Ctrl-C that the terminal has already sent, and that echo is no second signal. */
const ECHO_MILLISECONDS = 500;

/** A signal is a SHUTDOWN. As in Redis, the server stays up if it cannot save; a later signal gives the data up. */
export function shutDownOnSignals(server: Server, report: (line: string) => void): void {
  let failedAt = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      try {
        server.turn(() => shutDown(server, settingOf(server, `shutdown-on-${signal.toLowerCase()}`).split(' ')));
      } catch (error) {
        if (!(error instanceof ReplyError)) throw error;
        if (performance.now() - failedAt > ECHO_MILLISECONDS) process.exit(1);
        failedAt = Math.min(failedAt, performance.now());
        report('redis-double: still running, as the data is not saved; repeat the signal to lose the latest changes');
      }
    });
  }
}
