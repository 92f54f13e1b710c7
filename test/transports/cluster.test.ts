import { Cluster } from 'ioredis';
import { createCluster } from 'redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { show, type Aggregate } from '../../compat-suite/harness/value';
import { connectServer, createServer, getServer } from '../../src';
import { splitWords } from '../../src/protocol/inline';
import { PORTS_VARIABLE } from '../../src/transports/ports';
import { freePort, hasRealRedis, redisTool, startRealRedis } from '../support/real-redis';
import { succeed } from '../support/run';
import { connectTo, eventually, runBin, scratchFolder, startBin } from '../support/stand-alone';

const KEYS = [...'abcdef'];

async function listening(cluster: true | object = { replicas: 1 }) {
  const server = createServer({ cluster });
  onTestFinished(() => server.close());
  return { server, ...(await server.listen()) };
}

/** Each range's ports, with the master first. */
async function portsOf(port: number): Promise<number[][]> {
  const { items } = (await (await connectTo(port)).call(['CLUSTER', 'SLOTS'])) as any;
  return items.map((range) => range.items.slice(2).map((node) => Number(node.items[1].text)));
}

const CLIENTS = {
  async ioredis(port: number) {
    const redis = new Cluster([{ host: '127.0.0.1', port }], { scaleReads: 'all', retryDelayOnFailover: 1 });
    onTestFinished(() => redis.disconnect());
    return redis;
  },
  async 'node-redis'(port: number) {
    const redis = createCluster({ rootNodes: [{ url: `redis://127.0.0.1:${port}` }], useReplicas: true });
    onTestFinished(() => redis.destroy());
    return redis.on('error', () => {}).connect();
  },
};

describe.each(Object.entries(CLIENTS))('the real %s over TCP', (_, connect) => {
  test.each([0, 1])('follows a moved slot and a failover, with %i replicas', async (replicas) => {
    const { server, port } = await listening({ replicas });
    const redis = await connect(port);
    for (const key of KEYS) await redis.incr(key);
    server.cluster.moveSlot('a');
    server.cluster.failover(server.cluster.masterOf('b'));
    for (const key of KEYS) await redis.incr(key);
    for (const key of KEYS) expect(await redis.get(key)).toBe('2');
  });

  test('uses --cluster, whose data outlasts a change of shape', async () => {
    const folder = scratchFolder();
    const first = await startBin(folder, '--cluster', '--cluster-replicas', '1');
    const redis = await connect(first.port);
    for (const key of KEYS) await redis.set(key, key);
    const [, [, replica]] = await portsOf(first.port);
    expect(await (await connectTo(replica)).demand(['SAVE'])).toBe('+OK');
    first.child.kill('SIGKILL');
    await first.ended;
    const { port } = await startBin(folder, '--cluster', '2');
    expect((await portsOf(port)).map((ports) => ports.length)).toEqual([1, 1]);
    const again = await connect(port);
    expect(await Promise.all(KEYS.map((key) => again.get(key)))).toEqual(KEYS);
  });
});

test('clients in memory keep their addresses, and close() shuts every port', async () => {
  const { server, port } = await listening();
  const ports = (await portsOf(port)).flat();
  expect(new Set(ports).size).toBe(6);
  expect(server.cluster.masters[0].call('CLUSTER', 'NODES')).toContain('.redis-double.invalid:6380@');
  await server.close();
  for (const each of ports) await expect(connectTo(each)).rejects.toThrow('ECONNREFUSED');
});

test('a descendant under register, as a test file is to globalSetup, finds every node', async () => {
  const { server, port } = await listening();
  const program = `const redis = new (require('ioredis').Cluster)([${port}]);
    Promise.all([...'abc'].map((key) => redis.set(key, key))).then(() => redis.disconnect());`;
  await succeed(process.execPath, ['--require', './dist/register.js', '--eval', program], {
    env: { [PORTS_VARIABLE]: process.env[PORTS_VARIABLE] },
  });
  expect(server.dump()).toEqual({ a: 'a', b: 'b', c: 'c' });
});

test("connectServer makes a stand-alone cluster's replica lag", async () => {
  const { port } = await startBin(scratchFolder(), '--cluster', '--cluster-replicas', '1');
  await using remote = await connectServer(port);
  const masters = await remote.cluster.masters;
  expect(masters.map((master) => [master.port, master.replicas[0].port])).toEqual(await portsOf(port));
  const [replica] = (await remote.cluster.masterOf('b')).replicas;
  await replica.lag();
  await remote.seed({ b: 1 });
  expect(await replica.call('DBSIZE')).toBe(0);
  await replica.catchUp();
  expect(await replica.call('DBSIZE')).toBe(1);
});

test('a listening server that becomes a cluster serves its other nodes too', async () => {
  const server = getServer('grows:7000');
  onTestFinished(() => server.close());
  const { port } = await server.listen();
  getServer('grows:7000', { cluster: true });
  const redis = await CLIENTS.ioredis(port);
  for (const key of KEYS) await redis.set(key, key);
  expect(server.call('DBSIZE')).toBe(KEYS.length);
});

test("if a node's port is taken, nothing listens", async () => {
  const taken = (await listening(true)).port;
  await expect(createServer({ cluster: { masters: 2 } }).listen({ port: taken - 1 })).rejects.toThrow('EADDRINUSE');
  const { ended, output } = runBin(scratchFolder(), '--cluster', '--port', `${taken - 1}`);
  expect([await ended, output.stderr]).toEqual([1, expect.stringMatching(/^redis-double: cannot listen on .*\n$/)]);
});

test.each(['--cluster many', '--cluster 0', '--cluster-replicas 1'])('%s is refused in one line', async (flags) => {
  const { ended, output } = runBin(scratchFolder(), ...flags.split(' '), '--port', '0');
  expect([await ended, output.stderr]).toEqual([1, expect.stringMatching(/^redis-double: .*cluster.*\n$/)]);
});

const MASTER_AND_REPLICA = `
  m SET b 1; m WAIT 1 0; m EVAL "return 1" 0; m READONLY; m GET b; m CLUSTER FAILOVER
  r GET b; r SET b 2; r DBSIZE; r KEYS *; r FLUSHALL; r EVAL "return 1" 1 b; r MGET a b; r PUBLISH b x; r SPUBLISH b x
  r READONLY; r GET b; r TTL b; r SET b 2; r GETEX b; r BLPOP b 1; r SORT b; r SORT_RO {b}none; r PFCOUNT {b}none
  r EVAL "return redis.call('GET', KEYS[1])" 1 b; r EVAL "return redis.call('SET', KEYS[1], 1)" 1 b
  r EVAL_RO "return 1" 1 b; r EVAL "#!lua\\nreturn 1" 1 b; r EVAL "#!lua\\nreturn 1" 0
  r EVAL "#!lua flags=no-writes\\nreturn 1" 1 b; r FUNCTION FLUSH; r WAIT 0 0; r WAITAOF 0 0 0; r SELECT 1
  r MULTI; r GET b; r EXEC; r MULTI; r SET b 1; r EXEC; r MULTI; r FLUSHALL; r EXEC
  r WATCH b; m SET b 2; m WAIT 1 0; r MULTI; r GET b; r EXEC
  m FUNCTION LOAD "#!lua name=l\\nredis.register_function{function_name='f',callback=function() return 7 end,flags={'no-writes'}} redis.register_function('w',function() return 8 end)"
  m WAIT 1 0; r FCALL f 1 b; r FCALL_RO f 0; r FCALL w 1 b; r FCALL w 0
  r READWRITE; r GET b; r READONLY; r RESET; r GET b; r REPLICAOF NO ONE; r CLUSTER COUNTKEYSINSLOT 3300`;

async function converse(master: number, replica: number): Promise<string[]> {
  const sides = { m: await connectTo(master), r: await connectTo(replica) };
  const transcript: string[] = [];
  for (const line of MASTER_AND_REPLICA.trim().split(/\s*[;\n]\s*/)) {
    const [side, ...args] = splitWords(line)!;
    transcript.push(`${line} -> ${show(await sides[side].call(args))}`);
  }
  const { items } = (await sides.r.call(['ROLE'])) as Aggregate;
  return [...transcript, ...items.slice(0, 4).map(show)].map((text) => text.replaceAll(`${master}`, 'MASTER'));
}

describe.skipIf(!hasRealRedis)('beside real Redis', () => {
  test('a master and its replica answer alike', async () => {
    const start = async () => {
      const bus = `${await freePort()}`;
      const flags = ['--cluster-enabled', 'yes', '--cluster-port', bus, '--repl-diskless-sync-delay', '0'];
      const { port, stop } = await startRealRedis(flags);
      onTestFinished(stop);
      const connection = await connectTo(port);
      return { port, bus, ask: (line: string) => connection.demand(line.split(' ')) };
    };
    const [master, replica] = [await start(), await start()];
    await master.ask('CLUSTER ADDSLOTSRANGE 0 16383');
    await replica.ask(`CLUSTER MEET 127.0.0.1 ${master.port} ${master.bus}`);
    const id = JSON.parse(await master.ask('CLUSTER MYID'));
    await eventually(() => replica.ask(`CLUSTER REPLICATE ${id}`));
    for (const { ask } of [master, replica])
      await eventually(async () => expect(await ask('CLUSTER INFO')).toContain('cluster_state:ok'));

    const [[ours, ourReplica]] = await portsOf((await listening({ masters: 1, replicas: 1 })).port);
    expect(await converse(ours, ourReplica)).toEqual(await converse(master.port, replica.port));
  });

  test('redis-cli follows redirections, and finds the cluster sound', async () => {
    const { server, port } = await listening();
    const cli = async (...args: string[]) => (await succeed(redisTool('redis-cli'), args)).stdout;
    for (const key of 'abc') expect(await cli('-c', '-p', `${port}`, 'SET', key, key)).toBe('OK\n');
    expect(server.dump()).toEqual({ a: 'a', b: 'b', c: 'c' });
    const report = await cli('--cluster', 'check', `127.0.0.1:${port}`);
    expect(report).toMatch(/3 keys in 3 masters[^]*All nodes agree[^]*All 16384 slots covered/);
    expect(report.match(/1 additional replica/g)).toHaveLength(3);
  });
});
