import { commands, has, ioredisCase, nodeRedisCase, on, SERVICE, since, until } from '../harness';

const pick = (list: string[], names: string[]) => names.map((name) => list[list.indexOf(name) + 1]);

export default [
  commands(
    'a sentinel knows the master and holds no data',
    String.raw`
    SENTINEL GET-MASTER-ADDR-BY-NAME ${SERVICE}
    SENTINEL GET-MASTER-ADDR-BY-NAME other
    SENTINEL MASTER other
    SENTINEL GET-PRIMARY-ADDR-BY-NAME ${SERVICE} @since(valkey-8.0)
    SENTINEL PRIMARY other @since(valkey-8.0)
    SENTINEL SENTINELS ${SERVICE}
    SENTINEL MYID @mask(\w{40})
    SENTINEL NOSUCH
    ROLE
    INFO sentinel @keep(sentinel_masters:\d+|master0:\S+)
    INFO server @keep(redis_mode:\w+)
    GET k
    PUBLISH news hello`,
  ),

  ioredisCase('a sentinel describes the master and its replica', async ({ redis, connect, see, session }) => {
    const master = (await redis.call('SENTINEL', 'MASTER', SERVICE)) as string[];
    await see('master', pick(master, ['ip', 'port', 'name', 'flags', 'num-slaves', 'num-other-sentinels', 'quorum']));
    if (has('valkey-8.0')) {
      const [primary] = (await redis.call('SENTINEL', 'PRIMARIES')) as string[][];
      await see('primaries', pick(primary, ['ip', 'port', 'name', 'flags']));
    }
    const [replica] = (await redis.call('SENTINEL', 'REPLICAS', SERVICE)) as string[][];
    await see('replica', pick(replica, ['ip', 'port', 'flags', 'master-link-status', 'master-host', 'master-port']));
    const [, ...servers] = session.target.nodes;
    const roles = await Promise.all(servers.map(async (address) => (await connect(address)).role()));
    await see('their roles, without offsets', [roles[0].slice(0, 1), roles[1].slice(0, 4)]);
  }),

  ioredisCase('ioredis finds the master and the replica', async ({ connect, see, session }) => {
    const options = { sentinels: [session.target.nodes[0]], name: SERVICE };
    const [master, replica] = [await connect(options), await connect({ ...options, role: 'slave' })];
    await see('write', master.set('k', 'v'));
    await until(async () => (await replica.get('k')) === 'v');
    await see('write to the replica', replica.set('k', 'w'));
    await see('write from a script', replica.eval("return redis.call('DEL', 'k')", 0));
  }),

  since(
    '7.0',
    ioredisCase('a replica follows the functions of its master', async ({ connect, see, session }) => {
      const [master, replica] = await Promise.all(session.target.nodes.slice(1).map((address) => connect(address)));
      const load = (version: number) => [
        'LOAD',
        'REPLACE',
        `#!lua name=lib\nredis.register_function{function_name='v', callback=function() return ${version} end, flags={'no-writes'}}`,
      ];
      for (const change of [load(1), load(2), ['DELETE', 'lib'], load(3), ['FLUSH']]) {
        await master.call('FUNCTION', change);
        const mark = await master.incr('changes');
        await until(async () => Number(await replica.get('changes')) === mark);
        await see(`after ${change[0]}`, replica.call('FCALL_RO', 'v', 0));
      }
    }),
  ),

  since(
    'valkey-8.0',
    ioredisCase('a replica redirects a client that has asked for it', async ({ connect, see, session }) => {
      const [master, replica] = await Promise.all(session.target.nodes.slice(1).map((address) => connect(address)));
      const ask = async (when: string) => {
        for (const line of ['GET k', 'SET k v', 'DBSIZE', 'PING', 'PUBLISH news hello']) {
          const [name, ...args] = line.split(' ');
          await see(`${line}, ${when}`, replica.call(name, args));
        }
        await see(`a script, ${when}`, replica.eval("return redis.pcall('GET', KEYS[1])", 1, 'k'));
        await see(`a transaction, ${when}`, replica.multi().get('k').exec());
      };
      await see('an unknown capability', replica.call('CLIENT', 'CAPA', 'other'));
      await ask('at first');
      await see('CAPA', replica.call('CLIENT', 'CAPA', 'other', 'Redirect'));
      await ask('after CAPA');
      await see('READONLY', replica.readonly());
      await ask('after READONLY');
      await see('READWRITE', replica.readwrite());
      await ask('after READWRITE');
      await master.call('CLIENT', 'CAPA', 'redirect');
      await see('the master', master.set('k', 'v'));
    }),
  ),

  nodeRedisCase('node-redis finds the master', async ({ see, session }) => {
    const { nodeRedis, nodes } = session.target;
    const options = { name: SERVICE, sentinelRootNodes: [nodes[0]], RESP: session.variant.protocol };
    const redis: any = nodeRedis.createSentinel(options);
    session.atEnd(() => redis.destroy());
    await redis.connect();
    await see('multi', redis.multi().set('k', 'v').get('k').exec());
    const { host, port } = redis.getMasterNode();
    await see('master', [host, port]);
  }),
].map((scenario) => on('sentinel', scenario));
