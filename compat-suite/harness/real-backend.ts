import * as ioredis from 'ioredis';
import * as nodeRedis from 'redis';
import { BUS_PORT_OFFSET, freePort, has, startRealRedis, type RealRedis } from '../../test/support/real-redis';
import { SERVICE, type Backend, type Topology } from './backends';
import { until } from './session';
import { WireConnection } from './wire';

interface Node extends RealRedis {
  control: WireConnection;
}

const HOST = '127.0.0.1';
const SLOT_RANGES = [
  [0, 5460],
  [5461, 10922],
  [10923, 16383],
];

/** Commands whose effects outlast a flush. A lone server that has run one is replaced. */
const LASTING = /cmdstat_(config(:|\|set|\|resetstat)|acl[:|]|debug|client(:|\|pause)|replicaof|slaveof|\w*save)/;
const FLUSHES = [['FLUSHALL'], ['SCRIPT', 'FLUSH'], ['FUNCTION', 'FLUSH']];

const ask = ({ control }: Node, command: string) => control.demand(command.split(' '));
const untilSays = (node: Node, command: string, text: string) =>
  until(async () => (await ask(node, command)).includes(text));

async function startNode(...args: string[]): Promise<Node> {
  const server = await startRealRedis(args);
  return { ...server, control: await WireConnection.open(server.port) };
}

async function startCluster(): Promise<Node[]> {
  const nodes: Node[] = [];
  const meetings: string[] = [];
  for (const [first, last] of SLOT_RANGES) {
    const busPort = has('7.0') ? await freePort() : undefined;
    const node = await startNode('--cluster-enabled', 'yes', ...(busPort ? ['--cluster-port', `${busPort}`] : []));
    await ask(node, `CLUSTER SET-CONFIG-EPOCH ${nodes.push(node)}`);
    await ask(node, `CLUSTER ADDSLOTS ${Array.from({ length: last - first + 1 }, (_, i) => first + i).join(' ')}`);
    for (const meeting of meetings) await ask(node, meeting);
    meetings.push(`CLUSTER MEET ${HOST} ${node.port} ${busPort ?? node.port + BUS_PORT_OFFSET}`);
  }
  for (const node of nodes) await untilSays(node, 'CLUSTER INFO', 'cluster_state:ok');
  return nodes;
}

async function startSentinel(): Promise<Node[]> {
  const master = await startNode('--repl-diskless-sync-delay', '0');
  const replica = await startNode('--replicaof', HOST, `${master.port}`);
  await untilSays(replica, 'INFO replication', 'master_link_status:up');
  await untilSays(master, 'INFO replication', 'state=online');
  const sentinel = await startNode('--sentinel');
  await ask(sentinel, `SENTINEL MONITOR ${SERVICE} ${HOST} ${master.port} 1`);
  await untilSays(sentinel, `SENTINEL REPLICAS ${SERVICE}`, '"master-link-status", "ok"');
  return [sentinel, master, replica];
}

const START = { standalone: async () => [await startNode()], cluster: startCluster, sentinel: startSentinel };

const stopAll = (nodes: Node[]) => Promise.all(nodes.map((node) => node.stop()));

/** Real servers, used again where a flush makes them as good as new. */
export class RealServers {
  private readonly idle: Record<Topology, Node[][]> = { standalone: [], cluster: [], sentinel: [] };

  readonly target: Backend = async (topology = 'standalone') => {
    const nodes = this.idle[topology].pop() ?? (await START[topology]());
    const [{ port }] = nodes;
    return {
      name: 'Redis',
      ioredis,
      nodeRedis,
      nodes: nodes.map((node) => ({ host: HOST, port: node.port })),
      openWire: (protocol) => WireConnection.open(port, protocol),
      forChild: async () => ({ port, nodeArgs: [] }),
      release: () => this.release(topology, nodes),
    };
  };

  async stop(): Promise<void> {
    await stopAll(Object.values(this.idle).flatMap((deployments) => deployments.splice(0).flat()));
  }

  private async release(topology: Topology, nodes: Node[]): Promise<void> {
    // A scenario may have killed the control connection or the server, which also rules out another use.
    const used = await ask(nodes[0], 'INFO commandstats').catch(() => undefined);
    if (used === undefined || (topology === 'standalone' && LASTING.test(used))) return void (await stopAll(nodes));
    if (topology === 'standalone') await ask(nodes[0], 'CLIENT KILL SKIPME yes');
    const masters = topology === 'sentinel' ? [nodes[1]] : nodes;
    await Promise.all(masters.map(({ control }) => control.pipeline(FLUSHES)));
    if (topology === 'sentinel') await untilSays(nodes[2], 'DBSIZE', '0');
    this.idle[topology].push(nodes);
  }
}
