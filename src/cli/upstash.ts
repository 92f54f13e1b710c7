import { MAX_PORT } from '../data/hosts';
import { lastOfEach, usageError, type Directive } from './directives';

export interface UpstashPort {
  readonly port: number;
  readonly token: string;
}

export const choosesUpstash = ({ name }: Directive): boolean => name === 'upstash-port' || name === 'upstash-token';

/** What `--upstash-port` and `--upstash-token` ask for, if anything. */
export function upstashFrom(directives: Directive[]): UpstashPort | undefined {
  const [port, token, cluster] = lastOfEach(directives, 'upstash-port', 'upstash-token', 'cluster');
  if (token && !port) throw usageError(token.origin, 'it needs --upstash-port');
  if (!port) return undefined;
  if (!/^\d+$/.test(port.values.join(' ')) || Number(port.values[0]) > MAX_PORT)
    throw usageError(port.origin, `it takes a port, from 0 to ${MAX_PORT}`);
  if (cluster) throw usageError(port.origin, 'it is for a single server, not for --cluster');
  if (!token) throw usageError(port.origin, 'it needs --upstash-token');
  if (!/^[!-~]+$/.test(token.values.join(' ')))
    throw usageError(token.origin, 'it takes one word, of printable ASCII characters');
  return { port: Number(port.values[0]), token: token.values[0] };
}
