import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import { onTestFinished } from 'vitest';
import { installed } from './support';

/** Serves the packages that npm has installed on loopback, until the test ends. Gives the URL. */
export async function startRegistry(): Promise<string> {
  const tarballs = new Map<string, Buffer>();
  const server = createServer((request, response) => {
    const name = decodeURIComponent(request.url!.slice(1));
    const folder = installed(name);
    if (tarballs.has(name)) return void response.end(tarballs.get(name));
    if (!existsSync(folder)) return void response.writeHead(404).end();

    const manifest = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const bytes = execFileSync('tar', ['-czf', '-', '-C', dirname(folder), basename(folder)], { maxBuffer: Infinity });
    tarballs.set(`${name}.tgz`, bytes);
    const dist = { tarball: `${url}${name}.tgz`, shasum: createHash('sha1').update(bytes).digest('hex') };
    const versions = { [manifest.version]: { ...manifest, dist } };
    response.end(JSON.stringify({ name, 'dist-tags': { latest: manifest.version }, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return url;
}
