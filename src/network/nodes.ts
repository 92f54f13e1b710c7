import { MAX_PORT } from '../data/hosts';
import { misuse } from '../data/usage';
import { mergeExtras } from '../kernel/attachments';
import { addressKey, type Address } from './address';
import type { Deployment } from './deployment';
import { Endpoint } from './endpoint';
import { readEntries, writeEntries } from './entries';
import { assign, findEndpoint } from './registry';

/** A new node of a deployment, on the first port after another node's that nothing uses. */
export function spawn(deployment: Deployment, { host, port: after }: Pick<Endpoint, 'host' | 'port'>): Endpoint {
  let port = after;
  do port = (port % MAX_PORT) + 1;
  while (findEndpoint({ host, port }));
  const node = assign({ host, port }, new Endpoint({ host, port }, deployment.nodes[0].server.profile));
  deployment.add(node);
  return node;
}

export function checkKind({ deployment, address }: Endpoint, wanted: string): void {
  const { kind } = deployment.layout;
  if (kind !== 'standalone' && kind !== wanted)
    throw misuse(
      `${addressKey(address)} is already used by a ${kind}, so a ${wanted} cannot use it; give each its own address`,
    );
}

/**
 * Takes the keys out of lone servers that are about to become part of something else. The function that it returns
 * gives them, and the servers' scripts, to the masters of that.
 */
export function takeContents(nodes: Endpoint[]): (heir: Deployment) => void {
  const entries = nodes.flatMap(({ deployment }) => readEntries(deployment));
  for (const { server } of nodes) server.turn(() => server.flush());
  return (heir) => {
    writeEntries(heir, entries);
    for (const { server } of heir.layout.masters) {
      const all = [server, ...nodes.map((node) => node.server)].map(({ attachments }) => attachments.save(true));
      server.attachments.load(mergeExtras(all), true);
    }
  };
}

export const distinct = (addresses: Address[]): Address[] => [
  ...new Map(addresses.map((address) => [addressKey(address), address])).values(),
];
