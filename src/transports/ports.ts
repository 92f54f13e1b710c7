// A process tells its descendants, through a variable, of the ports at which it serves with `listen`.
import { secretHex } from '../data/digest';
import { addressKey, type Address } from '../network/address';

export const PORTS_VARIABLE = 'REDIS_DOUBLE_PORTS';

export interface ServedPort {
  readonly host: string;
  readonly port: number;
  /** The `ownName` of whoever serves it. */
  readonly name: string;
}

let name: string | undefined;

/** Tells this set of servers from every other, such as that of another Jest file in the same process. */
export const ownName = (): string => (name ??= `${process.pid}-${secretHex(12)}`);

let inherited: ServedPort[] | undefined;
const own = new Set<ServedPort>();

function inheritedPorts(): ServedPort[] {
  return (inherited ??= (process.env[PORTS_VARIABLE]?.match(/\S+/g) ?? []).map((entry) => {
    const [name, host, port] = entry.split(',');
    return { name, host, port: Number(port) };
  }));
}

/** The variable's value for a child. */
export const spellPorts = (): string =>
  [...own, ...inheritedPorts()].map(({ name, host, port }) => `${name},${host},${port}`).join(' ');

function publish(): void {
  const value = spellPorts();
  if (value) process.env[PORTS_VARIABLE] = value;
  else delete process.env[PORTS_VARIABLE];
}

/** Tells the processes that start from now on, until the returned function is called. */
export function advertise(served: ServedPort): () => void {
  own.add(served);
  publish();
  return () => {
    own.delete(served);
    publish();
  };
}

export const ownPorts = (): ServedPort[] => [...own];

/** The port that this process or an ancestor serves at an address. */
export function servedPortAt(address: Address): ServedPort | undefined {
  const key = addressKey(address);
  return [...own, ...inheritedPorts()].find(
    ({ host, port }) => key === `localhost:${port}` || key === addressKey({ host, port }),
  );
}
