import { resolve } from 'node:path';
import { version } from '../../package.json';
import { monitorLine } from '../features/monitor';
import type { Call } from '../kernel/dispatch';
import { DEFAULT_PORT } from '../network/address';
import { ensureCluster } from '../network/cluster';
import type { ClusterShape } from '../network/cluster-shape';
import { Endpoint } from '../network/endpoint';
import { assign } from '../network/registry';
import type { Reply } from '../protocol/reply';
import { keepsData } from '../transports/data-file';
import { assertFolder, daemonize, openLog, readBytes, writePidFile } from '../transports/process';
import { openStorage } from '../transports/storage';
import { choosesShape, shapeFrom } from './cluster';
import { parseArguments, parseConfig, usageError, withIncludes } from './directives';
import { HELP } from './help';
import { startListening, startUpstash } from './listening';
import { choosesProfile, profileFrom } from './profile';
import { applySettings, settingOf } from './settings';
import { shutDownOnSignals } from './signals';
import { choosesUpstash, upstashFrom, type UpstashPort } from './upstash';

async function serve(endpoint: Endpoint, shape?: ClusterShape, upstash?: UpstashPort): Promise<void> {
  const { server } = endpoint;
  const folder = settingOf(server, 'dir');
  assertFolder(folder);
  const [logFile, pidFile] = ['logfile', 'pidfile'].map((name) => settingOf(server, name));
  const report = openLog(logFile && resolve(folder, logFile));
  const path = openStorage(endpoint, report);
  if (shape) ensureCluster([assign(endpoint.address, endpoint).address], shape);
  const urls = [await startListening(endpoint)];
  if (upstash) urls.push(await startUpstash(endpoint, upstash));
  shutDownOnSignals(server, report);
  if (pidFile) writePidFile(resolve(folder, pidFile));
  console.log(
    `redis-double is ready at ${urls.join(' and ')} with its data in ${path}${keepsData(server) ? '' : ' (saving is off)'}`,
  );
}

function print(call: Call): Reply {
  process.stdout.write(`${monitorLine(call)}\n`);
  return call.proceed();
}

async function start(args: string[]): Promise<void> {
  const { file, flags } = parseArguments(args);
  if (flags.some(({ name }) => name === 'help')) return console.log(HELP);
  if (flags.some(({ name }) => name === 'version')) return console.log(`redis-double ${version}`);

  const text = file === undefined ? '' : readBytes(file);
  const settings = flags.filter(({ name }) => name !== 'monitor');
  const directives = withIncludes([...parseConfig(text, file ?? ''), ...settings]);
  const endpoint = new Endpoint({ host: 'localhost', port: DEFAULT_PORT }, profileFrom(directives));
  const { server } = endpoint;
  applySettings(
    server,
    directives.filter(
      (directive) => !choosesProfile(directive) && !choosesShape(directive) && !choosesUpstash(directive),
    ),
  );
  endpoint.address = { host: 'localhost', port: server.config.port };
  const shape = shapeFrom(directives);
  const upstash = upstashFrom(directives);
  const monitor = flags.find(({ name }) => name === 'monitor');
  if (monitor?.values.length) throw usageError(monitor.origin, 'it takes no value');
  if (server.config.daemonize) return daemonize([...args, '--daemonize', 'no'], file === '-' ? text : '');
  if (monitor) endpoint.deployment.around('observe', print);
  await serve(endpoint, shape, upstash);
}

export function main(): void {
  // A reader that has gone, as after `| head`, must not end the server.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  start(process.argv.slice(2)).catch((error: Error) => {
    console.error(error.message.replace(/\p{Cc}/gu, ' '));
    process.exit(1);
  });
}
