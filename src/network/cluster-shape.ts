import { checkOptions, misuse } from '../data/usage';

export interface ClusterShape {
  /** From 1 to 100; by default 3. */
  readonly masters: number;
  /** For each master, from 0 to 10; by default none. */
  readonly replicas: number;
}

export const DEFAULT_SHAPE: ClusterShape = { masters: 3, replicas: 0 };

function checkCount(name: string, count: number, least: number, most: number): number {
  if (Number.isInteger(count) && count >= least && count <= most) return count;
  throw misuse(`a cluster's ${name} must be a whole number from ${least} to ${most}`);
}

export function toShape(given: Partial<ClusterShape>): ClusterShape {
  checkOptions('cluster', given, ['masters', 'replicas']);
  const { masters = DEFAULT_SHAPE.masters, replicas = DEFAULT_SHAPE.replicas } = given;
  return { masters: checkCount('masters', masters, 1, 100), replicas: checkCount('replicas', replicas, 0, 10) };
}
