import { MAX_PORT } from '../data/hosts';
import { misuse } from '../data/usage';
import type { Endpoint } from '../network/endpoint';
import { findEndpoint } from '../network/registry';
import { failure } from './failure';
import { openPort } from './gate';
import type { Listener, Port } from './tcp';

/** Serves a server over TCP, and with it every node of the cluster that it is or becomes part of. */
export class NodePorts {
  private readonly listeners = new Map<Endpoint, Listener[]>();
  private readonly hosts: (string | undefined)[] = [];
  /** Ports open one after another, since a node has the same number on every host. */
  private latest: Promise<unknown> = Promise.resolve();
  private readonly growth;

  constructor(private readonly endpoint: Endpoint) {
    this.growth = endpoint.joins.add(() => {
      this.latest = this.latest
        .then(() => this.serveNewcomers())
        .catch((error: unknown) => process.emitWarning(failure("serve a cluster's new node", error)));
    });
  }

  /** Gives the first node's place. The others take the ports after it, or free ones if `port` is 0. */
  async listen(port: number, host?: string): Promise<{ host: string; port: number }> {
    const { nodes, endpoint } = this;
    const ports = nodes.map((node, index) => node.tcpPorts.get(this) ?? this.choosePort(port, node, index));
    const opening = (async () => {
      for (const [index, node] of nodes.entries()) await this.serve(node, ports[index], host);
    })();
    this.latest = opening.catch(() => undefined);
    await opening;
    this.hosts.push(host);
    this.growth.set(true);
    // It may have become a cluster meanwhile.
    if (this.nodes.length > nodes.length) await this.serveNewcomers();
    const first = this.listeners.get(endpoint)?.at(-1) as Listener;
    return { host: first.host, port: first.port };
  }

  async close(): Promise<void> {
    this.growth.set(false);
    await this.latest;
    const listeners = [...this.listeners.values()].flat();
    for (const node of this.listeners.keys()) node.tcpPorts.delete(this);
    this.listeners.clear();
    await Promise.all(listeners.reverse().map((listener) => listener.close()));
  }

  private get nodes(): Endpoint[] {
    const { layout, nodes } = this.endpoint.deployment;
    return [...new Set([this.endpoint, ...(layout.kind === 'cluster' ? nodes : [])])];
  }

  private choosePort(first: number, node: Endpoint, index: number): number {
    const { endpoint, nodes } = this;
    if (first === 0 || nodes.length === 1) return first;
    const keepsPorts = first === endpoint.port && nodes.every(({ host }) => host === endpoint.host);
    const port = keepsPorts ? node.port : first + index;
    if (first + index > MAX_PORT)
      throw misuse(
        `a cluster of ${nodes.length} nodes needs ${nodes.length} ports in a row, and there are too few from ${first} on; choose a lower port`,
      );
    const other = findEndpoint({ host: 'localhost', port });
    if (other && other !== node && nodes.includes(other))
      throw misuse(
        `port ${port} is another node's address; listen on ${endpoint.port}, or on a port well away from it`,
      );
    return port;
  }

  private async serve(node: Endpoint, port: number, host: string | undefined): Promise<void> {
    const listener = await openPort(node, { port, host });
    node.tcpPorts.set(this, listener.port);
    this.listeners.set(node, [...(this.listeners.get(node) ?? []), listener]);
  }

  private async serveNewcomers(): Promise<void> {
    for (const node of this.nodes.filter((each) => !this.listeners.has(each)))
      for (const host of this.hosts) await this.serve(node, node.tcpPorts.get(this) ?? 0, host);
  }
}

/** For `server.listen`. If one port cannot be opened, none stays open. */
export async function openPorts(
  endpoint: Endpoint,
  { port = 0, host }: { port?: number; host?: string },
): Promise<Port> {
  if (endpoint.deployment.layout.kind === 'sentinel')
    throw misuse('listen() can serve a single server or a cluster, but not sentinels or their master');
  const ports = new NodePorts(endpoint);
  try {
    return { ...(await ports.listen(port, host)), close: () => ports.close() };
  } catch (error) {
    await ports.close();
    throw error;
  }
}
