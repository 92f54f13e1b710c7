import type { Bytes } from '../../protocol/reply';

const UNSUPPORTED = new Map([
  ['aclfile', "users come from 'user' lines and ACL SETUSER"],
  ['cluster-enabled', 'use --cluster, or the cluster option, which make all the nodes at once'],
  ['loadmodule', 'the modules that come with Redis are built in, and no other loads'],
  ['rename-command', 'use an ACL rule to forbid a command'],
  ['replicaof', 'it never connects to another server'],
  ['sentinel', 'the server is a single node'],
  ['slaveof', 'it never connects to another server'],
  ['tls-port', 'it has no TLS'],
]);
const OFF = /^(no|0|no one|)$/i;

/** Whether a setting only switches off what redis-double lacks. To switch that on throws, as it would be ignored. */
export function switchesOffUnsupported(name: string, values: Bytes[]): boolean {
  const why = UNSUPPORTED.get(name);
  if (why !== undefined && (values.length === 0 || !OFF.test(values.join(' '))))
    throw new Error(`not supported: ${why}`);
  return why !== undefined;
}
