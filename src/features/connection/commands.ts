import * as tracking from '../tracking/commands';
import * as control from './control';
import type { Client } from '../../kernel/client';
import { oneOf } from '../../kernel/commands/arguments';
import { container, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { wrongArity } from '../../kernel/commands/errors';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';
import { OK, status, type Bytes, type Reply } from '../../protocol/reply';
import { isSubscribed } from '../pubsub/pubsub';
import { trackerOf } from '../tracking/tracking';
import { auth, hello, reset } from './handshake';
import { labelsOf } from './labels';
import { setInfo, setName } from './names';

const PONG = status('PONG');

function ping(client: Client, args: Bytes[]): Reply {
  if (args.length > 2) throw wrongArity('ping');
  return client.protocol === 2 && isSubscribed(client) ? ['pong', args[1] ?? ''] : (args[1] ?? PONG);
}

function quit(client: Client): Reply {
  client.closesAfterReply = true;
  return OK;
}

function toggle(set: (client: Client, isOn: boolean) => void): Handler {
  return (client, args) => {
    set(client, oneOf(args[2], 'on', 'off') === 'on');
    return OK;
  };
}

const acl = ['connection'] as const;
const anonymous = { flags: ['noscript', 'loading', 'stale', 'fast', 'no_auth', 'allow_busy'], acl } as const;
const own = { flags: ['noscript', 'loading', 'stale'], acl } as const;
const admin = { flags: ADMIN, acl } as const;
const varying = ['nondeterministic_output'];

export const connectionCommands: CommandDefinition[] = [
  {
    name: 'ping',
    arity: -1,
    flags: ['fast'],
    acl,
    tips: ['request_policy:all_shards', 'response_policy:all_succeeded'],
    run: ping,
  },
  { name: 'echo', arity: 2, flags: ['loading', 'stale', 'fast'], acl, run: (_, args) => args[1] },
  { name: 'quit', arity: -1, ...anonymous, run: quit },
  { name: 'hello', arity: -1, ...anonymous, run: hello },
  { name: 'auth', arity: -2, ...anonymous, run: auth },
  { name: 'reset', arity: 1, ...anonymous, run: reset },
  container(
    'client',
    ['connection'],
    [
      { name: 'id', arity: 2, ...own, run: (client) => client.id },
      { name: 'getname', arity: 2, ...own, run: (client) => client.name || null },
      { name: 'setname', arity: 3, ...own, tips: ON_EVERY_NODE, run: setName },
      { name: 'setinfo', arity: 4, ...own, tips: ON_EVERY_NODE, run: setInfo },
      { name: 'info', arity: 2, ...own, tips: varying, run: control.info },
      { name: 'list', arity: -2, ...admin, tips: varying, run: control.list },
      { name: 'kill', arity: -3, ...admin, run: control.kill },
      { name: 'unblock', arity: -3, ...admin, run: control.unblock },
      { name: 'pause', arity: -3, ...admin, run: control.pause },
      { name: 'unpause', arity: 2, ...admin, run: control.unpause },
      { name: 'reply', arity: 3, ...own, run: control.reply },
      { name: 'no-evict', arity: 3, ...admin, run: toggle((client, isOn) => (labelsOf(client).isNoEvict = isOn)) },
      { name: 'no-touch', arity: 3, ...own, run: toggle((client, isOn) => (client.isNoTouch = isOn)) },
      { name: 'tracking', arity: -3, ...own, run: tracking.tracking },
      { name: 'caching', arity: 3, ...own, run: tracking.caching },
      { name: 'trackinginfo', arity: 2, ...own, run: tracking.trackingInfo },
      { name: 'getredir', arity: 2, ...own, run: (client) => trackerOf(client)?.redirect ?? -1 },
    ],
  ),
];
