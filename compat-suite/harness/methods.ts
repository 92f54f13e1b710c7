import { fields } from './looser';
import type { Scenario } from './scenario';
import { nodeRedisCase } from './use-case';

/** Calls the methods of one of node-redis's families, such as `client.bf`, in turn. It fails if one is left out. */
export const everyMethod = (family: string, calls: [method: string, ...args: unknown[]][]): Scenario =>
  nodeRedisCase(`every method of node-redis's ${family}`, async ({ redis, see }) => {
    const methods = Object.keys(Object.getPrototypeOf(redis[family])).filter((name) => /^[a-z]/.test(name));
    const missing = methods.filter((name) => !calls.some(([method]) => method === name));
    if (missing.length > 0) throw new Error(`Nothing calls ${missing.join(', ')}`);
    for (const [method, ...args] of calls) await see(method, redis[family][method](...args), fields('memoryUsage'));
  });
