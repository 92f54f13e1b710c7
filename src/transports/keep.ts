import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers';
import { topologyOf } from '../features/replication/topology';
import { Sentinel } from '../features/sentinel/sentinel';
import type { Server } from '../kernel/server';
import { addressKey } from '../network/address';
import type { Endpoint } from '../network/endpoint';
import { allEndpoints, endpointObservers, isOwn } from '../network/registry';
import { fromText } from '../protocol/bytes';
import { readProperties } from '../rdb/read-file';
import { assertWritable, DataFile, siblingOf } from './data-file';
import { attempt } from './failure';

const ADDRESS_PROPERTY = 'redis-double-address';

/** SIGUSR2 is how nodemon restarts an application. */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

/** Runs an action before each signal, which then has the effect that it would have had. */
function before(signal: NodeJS.Signals, action: () => void): void {
  process.prependOnceListener(signal, () => {
    action();
    // Being off the list meanwhile matters to handlers that end the process only if they are the last.
    if (process.listenerCount(signal) > 0) setImmediate(before, signal, action).unref();
    else process.kill(process.pid, signal);
  });
}

/**
 * Keeps the data of the servers that an application uses. The file goes to the first address in use and remembers
 * it; every other address gets a file beside that one. Throws if the file is damaged or cannot be written.
 */
export function keepData(fileName: string): void {
  const path = resolve(fileName);
  assertWritable(path);
  let owner = existsSync(path)
    ? attempt(`load ${path}`, () => readProperties(readFileSync(path)).get(ADDRESS_PROPERTY))
    : undefined;

  const files: DataFile[] = [];
  const attach = (endpoint: Endpoint): void => {
    const { server, address, deployment } = endpoint;
    const key = fromText(addressKey(address));
    const sibling = siblingOf(path, encodeURIComponent(key).replaceAll('%3A', '+'));
    if (!existsSync(sibling)) owner ??= key;
    const properties = new Map([[ADDRESS_PROPERTY, key]]);
    // A cluster or a sentinel's service is saved whole by the address that it grew from, and spreads again on loading.
    const sources = (): Server[] =>
      endpoint.deployment === deployment ? deployment.layout.masters.map((master) => master.server) : [];
    files.push(DataFile.attach(server, key === owner ? path : sibling, { report: console.error, properties, sources }));
  };
  for (const endpoint of allEndpoints()) if (!isOwn(endpoint.address)) attach(endpoint);
  endpointObservers.add(attach);

  const save = (): void => {
    for (const file of files) file.saveChanges();
    if (
      allEndpoints().some(
        ({ server }) => ((topologyOf(server) as Partial<Sentinel> | undefined)?.services?.size ?? 0) > 1,
      )
    ) {
      console.error("redis-double: of the masters that a sentinel names, only the first one's data is kept");
    }
  };
  process.on('exit', () => {
    save();
    // The application's own listeners come after this one, and may still write: to release a lock, say.
    for (const { server } of allEndpoints())
      server.turnEnds.add(() => files.forEach((file) => file.saveChanges())).set(true);
  });
  for (const signal of ENDING_SIGNALS) before(signal, save);
}
