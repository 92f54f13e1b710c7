// Serves one request, on a connection of its own.
import type { Connection, Peer } from '../../kernel/connection';
import { addressKey, type Address } from '../../network/address';
import { dial } from '../../network/registry';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import {
  isLast,
  Rejection,
  unauthorized,
  type Cancel,
  type Listen,
  type RestEvent,
  type RestRequest,
} from './messages';
import { planOf, type Plan } from './plan';
import { batchResponse, opensStream, rejectionResponse, replyResponse, STREAM_RESPONSE, toEvents } from './responses';
import { admissionAt, admitsPassword, tokenOf, type Admits } from './tokens';

const isError = (reply: unknown): reply is ReplyError => reply instanceof ReplyError;

function commandsOf({ kind, steps }: Plan): Bytes[][] {
  const commands = steps.filter((step): step is Bytes[] => !isError(step));
  if (kind !== 'transaction') return commands;
  return commands.length < steps.length ? [] : [['MULTI'], ...commands, ['EXEC']];
}

function responseTo({ kind, steps, format }: Plan, replies: Reply[], syncToken: string): RestEvent {
  if (kind === 'pipeline') {
    let next = 0;
    return batchResponse(
      steps.map((step) => (isError(step) ? step : replies[next++])),
      format,
      syncToken,
    );
  }
  // For a transaction, the reason why it was discarded says more than EXECABORT.
  const reply = steps.find(isError) ?? replies.find(isError) ?? (replies.at(-1) as Reply);
  return kind === 'transaction' && Array.isArray(reply)
    ? batchResponse(reply, format, syncToken)
    : replyResponse(reply, format, syncToken);
}

class Exchange implements Peer {
  private connection?: Connection = undefined;
  private plan?: Plan = undefined;
  private replies: Reply[] = [];
  private expected = 0;
  private isStreaming = false;
  private isOver = false;

  constructor(private readonly listen: Listen) {}

  start(connection: Connection | undefined, request: RestRequest, admits: Admits): void {
    if (!connection) return this.emit({ kind: 'refused' });
    const { client } = (this.connection = connection);
    try {
      if (!admits(tokenOf(request), client.server)) throw unauthorized();
      this.plan = planOf(request);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return this.emit(rejectionResponse(error));
    }
    client.isAuthenticated = true;
    client.isRestRequest = this.plan.kind !== 'stream';
    const commands = commandsOf(this.plan);
    this.expected = commands.length;
    if (commands.length > 0) connection.submit(commands);
    else this.flush();
  }

  send(reply: Reply): void {
    this.replies.push(reply);
  }

  flush(): void {
    const { plan, replies, connection } = this;
    if (!plan || !connection || replies.length < this.expected) return;
    if (plan.kind !== 'stream' || (!this.isStreaming && !opensStream(replies[0])))
      return this.emit(responseTo(plan, replies, connection.client.server.changes.toString(16)));
    this.replies = [];
    if (!this.isStreaming) this.emit(STREAM_RESPONSE);
    this.isStreaming = true;
    this.emit({ kind: 'data', text: replies.map(toEvents).join('') });
  }

  close(): void {
    this.emit({ kind: 'dropped' });
  }

  readonly cancel: Cancel = () => {
    this.isOver = true;
    this.connection?.close();
  };

  private emit(event: RestEvent): void {
    if (this.isOver) return;
    if (isLast(event)) this.cancel();
    this.listen(event);
  }
}

/** `listen` may be called before this returns. */
export function exchange(
  connect: (peer: Peer) => Connection | undefined,
  admits: Admits,
  request: RestRequest,
  listen: Listen,
): Cancel {
  const peer = new Exchange(listen);
  peer.start(connect(peer), request, admits);
  return peer.cancel;
}

/** With the server that this process has at an address. */
export function exchangeAt(address: Address, request: RestRequest, listen: Listen): Cancel {
  const admits = admissionAt.size > 0 ? admissionAt.get(addressKey(address)) : undefined;
  return exchange((peer) => dial(address, peer), admits ?? admitsPassword, request, listen);
}
