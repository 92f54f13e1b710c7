import { cString } from './commands/arguments';
import { error, wrongArity } from './commands/errors';
import { refuseUnsupported } from '../profiles/unsupported';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Client } from './client';
import type { Command, CommandFlag } from './commands/command';
import type { ServerState } from './server-state';

const ECHO_LENGTH = 128;

const ALLOWED_WHILE_SUBSCRIBED = new Set([
  'subscribe',
  'unsubscribe',
  'psubscribe',
  'punsubscribe',
  'ssubscribe',
  'sunsubscribe',
  'ping',
  'quit',
  'reset',
]);

const LOCAL_ADDRESS = /^(127\.|\[?::1\]?:|\[?::ffff:127\.|\/)/;

export function unknownCommand(client: Client, args: Bytes[]): ReplyError {
  const echo = (text: Bytes, length = ECHO_LENGTH): Bytes => cString(text.slice(0, length));
  const container = client.server.commands.named(args[0]);
  if (container?.subcommands) {
    return new ReplyError(`ERR unknown subcommand '${echo(args[1])}'. Try ${container.name.toUpperCase()} HELP.`);
  }
  let shown = '';
  for (let i = 1; i < args.length && shown.length < ECHO_LENGTH; i++)
    shown += `'${echo(args[i], ECHO_LENGTH - shown.length)}' `;
  return (
    refuseUnsupported(args) ??
    new ReplyError(`ERR unknown command '${echo(args[0])}', with args beginning with: ${shown}`)
  );
}

/** Whether a call has a flag. A script has those that it declares, and EXEC those of the commands that it will run. */
function callHas(client: Client, command: Command, args: Bytes[], flag: CommandFlag): boolean {
  if (command.name === 'exec' && client.transaction) {
    return client.transaction.queue.some((queued) => callHas(client, queued.command, queued.args, flag));
  }
  return (command.definition.flagsFor?.(client, args) ?? command.definition.flags).includes(flag);
}

export const mayChangeData = (client: Client, command: Command, args: Bytes[]): boolean =>
  callHas(client, command, args, 'write') || callHas(client, command, args, 'may_replicate');

const outOfMemory = (): ReplyError => new ReplyError("OOM command not allowed when used memory > 'maxmemory'.");

function refuseByAcl(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  const denial = client.permissions?.deny(command, args);
  return (
    denial &&
    (require('../features/acl/refusal') as typeof import('../features/acl/refusal')).refuseAccess(client, denial)
  );
}

function refuseDebug(client: Client): ReplyError | undefined {
  const setting = client.server.config['enable-debug-command'];
  if (setting === 'yes' || (setting === 'local' && LOCAL_ADDRESS.test(client.address))) return undefined;
  return error(
    'DEBUG command not allowed. If the enable-debug-command option is set to "local", you can run it from a local connection, otherwise you need to set this option in the configuration file, and then restart the server.',
  );
}

/** Makes room if it can, before any command. */
function refuseForMemory(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  const { memoryLimit } = client.server;
  memoryLimit?.enforce();
  return memoryLimit?.isExceeded && callHas(client, command, args, 'denyoom') ? outOfMemory() : undefined;
}

function refuseAfterFailedSave({ config, persistence }: ServerState): ReplyError | undefined {
  if (!config['stop-writes-on-bgsave-error'] || config.save === '' || persistence?.status().lastSaveOk !== false) {
    return undefined;
  }
  return new ReplyError(
    "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. Commands that may modify the data set are disabled, because this instance is configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error.",
  );
}

function refuseForReplicas({ config, topology }: ServerState): ReplyError | undefined {
  const isShort = config['min-replicas-max-lag'] > 0 && config['min-replicas-to-write'] > (topology?.replicaCount ?? 0);
  if (!isShort || topology?.role === 'replica') return undefined;
  return new ReplyError('NOREPLICAS Not enough good replicas to write.');
}

/** Refuses a write that might not last. */
function refuseUnsafeWrite(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  const { server } = client;
  if (!server.persistence && server.config['min-replicas-to-write'] === 0) return undefined;
  if (callHas(client, command, args, 'write')) return refuseAfterFailedSave(server) ?? refuseForReplicas(server);
  // A health check must fail too.
  return command.name === 'ping' && !client.caller ? refuseAfterFailedSave(server) : undefined;
}

function refuseInMode(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  if (client.protocol === 2 && client.isSubscribed && !ALLOWED_WHILE_SUBSCRIBED.has(command.name)) {
    return error(
      `Can't execute '${command.name}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context`,
    );
  }
  if (client.isMonitor && (callHas(client, command, args, 'readonly') || mayChangeData(client, command, args))) {
    return error("Replica can't interact with the keyspace");
  }
  return undefined;
}

/** Why a command is neither run nor queued, if so. The order of these checks decides which error wins. */
export function refuse(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  if (!command.accepts(args.length)) return wrongArity(command.name);
  const refusal = command.isDebug ? refuseDebug(client) : undefined;
  if (refusal) return refusal;
  if (client.mustAuthenticate && !command.has('no_auth')) return new ReplyError('NOAUTH Authentication required.');
  if (client.transaction && command.has('no_multi')) return error('Command not allowed inside a transaction');
  return (
    refuseByAcl(client, command, args) ??
    client.server.topology?.refuse(client, command, args) ??
    refuseForMemory(client, command, args) ??
    refuseUnsafeWrite(client, command, args) ??
    refuseInMode(client, command, args)
  );
}

function refuseInScript(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  const refusal = refuseUnsafeWrite(client, command, args);
  if (refusal) return refusal;
  if (client.server.memoryLimit?.isExceeded && !client.isExemptFromOom && command.has('denyoom')) return outOfMemory();
  // A script that has begun to write must be able to finish.
  if (command.isWrite) client.isExemptFromOom = true;
  return undefined;
}

/** The checks that are made, or made again, as a transaction or a script comes to a command. */
export function refuseNested(client: Client, command: Command, args: Bytes[]): ReplyError | undefined {
  return (
    refuseByAcl(client, command, args) ??
    (client.caller && refuseInScript(client, command, args)) ??
    client.server.topology?.refuse(client, command, args)
  );
}
