// How Valkey names itself, to clients and to scripts.
import { API_FIELDS, API_NAMES } from '../../features/scripting/behaviours';
import { versionNumber } from '../../features/scripting/redis-api';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Differences } from '../derive';

/** The version of Redis that every Valkey claims to be. */
export const REDIS_VERSION = '7.2.4';

/** By the field that they follow, the fields to add. */
export const withFields = (fields: InfoFields, added: Record<string, InfoFields>): InfoFields =>
  Object.fromEntries(Object.entries(fields).flatMap((entry) => [entry, ...Object.entries(added[entry[0]] ?? {})]));

/** What every Valkey has, whichever Redis it is closest to. */
export const FORK = {
  redisVersion: REDIS_VERSION,
  rdbVersion: 11,
  settings: { 'lua-enable-deprecated-api': null },
  info: {
    server: (fields, { profile }) =>
      withFields(fields, { redis_version: { server_name: 'valkey', valkey_version: profile.version } }),
  },
  behaviours: [
    API_NAMES.is(['redis', 'server']),
    API_FIELDS.is((api, { version }) => ({
      ...api,
      SERVER_NAME: 'valkey',
      VALKEY_VERSION: version,
      VALKEY_VERSION_NUM: versionNumber(version),
    })),
  ],
} satisfies Partial<Differences>;

export const isPosingAsRedis = ({ settings }: Server): boolean =>
  settings.textOf('extended-redis-compatibility') === 'yes';
