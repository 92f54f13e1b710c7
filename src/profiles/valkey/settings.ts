// Valkey's own settings that tune what only a real process has.
import { INT32_MAX, INT64_MIN } from '../../data/integer';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import {
  choice,
  count,
  matching,
  memory,
  port,
  SettingError,
  text,
  whole,
  yesOrNo,
  type Kind,
} from '../../kernel/config/kinds';

const BYTE = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const ipv4 = matching(new RegExp(`^(${BYTE}(\\.${BYTE}){3})?$`), 'Invalid IPv4 address');

const ipv6: Kind = (value) => {
  if (value === '' || (/^[\da-f:.]+$/i.test(value) && URL.canParse(`redis://[${value}]`))) return value;
  throw new SettingError('Invalid IPv6 address');
};

const withoutRdma = (): never => {
  throw new SettingError('No RDMA building support.');
};

/** A setting that only takes its default, since the mock would not do what another value asks for. */
const onlyDefault =
  (kind: Kind, why: string): Kind =>
  (value, present) => {
    if (kind(value, present) === present) return present;
    throw new SettingError(`redis-double does not support another value: ${why}`);
  };

export const SETTINGS_8_0: SettingDefinitions = {
  'availability-zone': { kind: text },
  'cluster-announce-client-ipv4': { kind: ipv4 },
  'cluster-announce-client-ipv6': { kind: ipv6 },
  'cluster-blacklist-ttl': { kind: whole(INT64_MIN), initial: '60' },
  'cluster-slot-stats-enabled': { kind: yesOrNo, initial: 'no' },
  'dual-channel-replication-enabled': { kind: yesOrNo, initial: 'no' },
  'events-per-io-thread': { kind: count, initial: '2' },
  'extended-redis-compatibility': { kind: yesOrNo, initial: 'no' },
  'prefetch-batch-max-size': { kind: whole(0, 128), initial: '16' },
  unixsocketgroup: { kind: text, access: 'immutable' },
};

export const SETTINGS_8_1: SettingDefinitions = {
  'active-defrag-cycle-us': { kind: whole(0, 100_000), initial: '500' },
  'cluster-manual-failover-timeout': { kind: whole(1, INT32_MAX), initial: '5000' },
  'import-mode': { kind: onlyDefault(yesOrNo, 'keys always expire'), initial: 'no' },
  'log-format': { kind: choice('legacy logfmt'), initial: 'legacy' },
  'log-timestamp-format': { kind: choice('legacy iso8601 milliseconds'), initial: 'legacy' },
  'lua-enable-insecure-api': {
    kind: yesOrNo,
    initial: 'no',
    alias: 'lua-enable-deprecated-api',
    isHidden: true,
    access: 'protected',
  },
  'rdb-version-check': { kind: choice('strict relaxed'), initial: 'strict' },
  'rdma-bind': { kind: withoutRdma },
  'rdma-completion-vector': { kind: whole(-1, 1024), initial: '-1', access: 'immutable' },
  'rdma-port': { kind: (value, present) => (port(value, present) === present ? present : withoutRdma()), initial: '0' },
  'rdma-rx-size': { kind: memory(), initial: '1048576', access: 'immutable' },
};

export const SETTINGS_9_0: SettingDefinitions = {
  'cluster-announce-client-port': { kind: port, initial: '0' },
  'cluster-announce-client-tls-port': { kind: port, initial: '0' },
  'cluster-databases': {
    kind: onlyDefault(whole(1, INT32_MAX), 'its cluster has one database'),
    initial: '1',
    access: 'immutable',
  },
  'cluster-slot-migration-log-max-len': { kind: whole(), initial: '1000' },
  mptcp: { kind: yesOrNo, initial: 'no', access: 'immutable' },
  'repl-mptcp': { kind: yesOrNo, initial: 'no', access: 'immutable' },
  'slot-migration-max-failover-repl-bytes': {
    kind: memory(-1),
    initial: '0',
  },
  'tls-auth-clients-user': { kind: text, initial: 'off' },
};

export const SETTINGS_9_1: SettingDefinitions = {
  'cluster-config-save-behavior': { kind: choice('sync best-effort'), initial: 'sync' },
  'hash-seed': { kind: text, access: 'immutable' },
  'tls-auto-reload-interval': { kind: count, initial: '0' },
};
