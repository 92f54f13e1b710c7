import type { Client } from '../../kernel/client';
import { cString, integer, keyword, oneOf } from '../../kernel/commands/arguments';
import { error, syntaxError } from '../../kernel/commands/errors';
import { declareOptions, flag, repeated, value, values } from '../../kernel/commands/options';
import { map, OK, set, type Bytes, type Reply } from '../../protocol/reply';
import { trackerOf, Tracking, type Tracker } from './tracking';

function parseRedirect([arg]: Bytes[], { server }: Client): number {
  const id = integer(arg);
  if (!server.clients.has(id)) throw error('The client ID you want redirect to does not exist');
  return id;
}

const OPTIONS = declareOptions({
  bcast: flag(),
  optin: flag(),
  optout: flag(),
  noloop: flag(),
  prefix: repeated(value()),
  redirect: values(1, parseRedirect, {
    once: true,
    conflict: () => error('A client can only redirect to a single other client'),
  }),
});

type TrackingOptions = ReturnType<typeof OPTIONS.parse>;

function chooseMode(options: TrackingOptions, present: Tracker | undefined): Tracker['mode'] {
  const cannotSwitch = (what: string): Error =>
    error(
      `You can't switch ${what} before disabling tracking for this client, and then re-enabling it with a different mode.`,
    );
  const { bcast = false, optin, optout, prefix } = options;
  if (!bcast && prefix) throw error('PREFIX option requires BCAST mode to be enabled');
  if (present && (present.mode === 'bcast') !== bcast) throw cannotSwitch('BCAST mode on/off');
  if (bcast && (optin || optout)) throw error('OPTIN and OPTOUT are not compatible with BCAST');
  if (optin && optout) throw error("You can't specify both OPTIN mode and OPTOUT mode");
  if ((optin && present?.mode === 'optout') || (optout && present?.mode === 'optin')) {
    throw cannotSwitch('OPTIN/OPTOUT mode');
  }
  return (['bcast', 'optin', 'optout'] as const).find((mode) => options[mode]) ?? 'default';
}

function checkOverlaps(added: Bytes[], existing: readonly Bytes[]): void {
  added.forEach((prefix, index) => {
    const overlaps = (other: Bytes): boolean => prefix.startsWith(other) || other.startsWith(prefix);
    const old = existing.find(overlaps);
    const other = old ?? added.find((later, at) => at > index && overlaps(later));
    if (other === undefined) return;
    const kind = old === undefined ? 'another provided' : 'an existing';
    throw error(
      `Prefix '${cString(prefix)}' overlaps with ${kind} prefix '${cString(other)}'. Prefixes for a single client must not overlap.`,
    );
  });
}

function start(client: Client, options: TrackingOptions): void {
  const present = trackerOf(client);
  const { prefix: prefixes = [], redirect = 0, noloop = false } = options;
  const mode = chooseMode(options, present);
  const existing = present?.prefixes ?? [];
  checkOverlaps(prefixes, existing);
  const added = mode === 'bcast' && prefixes.length === 0 ? [''] : prefixes;
  client.server.get(Tracking).start(client, {
    mode,
    redirect,
    skipsOwnWrites: noloop,
    prefixes: [...new Set([...existing, ...added])].sort(),
    isRedirectBroken: false,
    makesException: present?.makesException ?? false,
  });
}

export function tracking(client: Client, args: Bytes[]): Reply {
  const options = OPTIONS.parse(client, args, 3);
  if (oneOf(args[2], 'on', 'off') === 'on') start(client, options);
  else client.server.get(Tracking).release(client);
  return OK;
}

export function caching(client: Client, args: Bytes[]): Reply {
  const tracker = trackerOf(client);
  if (!tracker) {
    throw error(
      'CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled',
    );
  }
  const answer = keyword(args[2]);
  if (answer !== 'yes' && answer !== 'no') throw syntaxError();
  const mode = answer === 'yes' ? 'optin' : 'optout';
  if (tracker.mode !== mode) {
    throw error(
      `CLIENT CACHING ${answer.toUpperCase()} is only valid when tracking is enabled in ${mode.toUpperCase()} mode.`,
    );
  }
  tracker.makesException = true;
  return OK;
}

function flagsOf({ mode, makesException, skipsOwnWrites, isRedirectBroken }: Tracker): Bytes[] {
  const flags = ['on'];
  if (mode !== 'default') flags.push(mode);
  if (makesException && mode !== 'default') flags.push(mode === 'optin' ? 'caching-yes' : 'caching-no');
  if (skipsOwnWrites) flags.push('noloop');
  if (isRedirectBroken) flags.push('broken_redirect');
  return flags;
}

export function trackingInfo(client: Client): Reply {
  const tracker = trackerOf(client);
  const flags = set(tracker ? flagsOf(tracker) : ['off']);
  return map(['flags', flags, 'redirect', tracker?.redirect ?? -1, 'prefixes', [...(tracker?.prefixes ?? [])]]);
}
