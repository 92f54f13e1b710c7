import { DEFAULT_SHAPE, toShape, type ClusterShape } from '../network/cluster-shape';
import { lastOfEach, usageError, type Directive } from './directives';

export const choosesShape = ({ name }: Directive): boolean => name === 'cluster' || name === 'cluster-replicas';

function countOf({ values, origin }: Directive): number {
  if (values.length !== 1 || !/^\d+$/.test(values[0])) throw usageError(origin, 'it takes one whole number');
  return Number(values[0]);
}

/** What `--cluster [masters]` and `--cluster-replicas` ask for, if anything. */
export function shapeFrom(directives: Directive[]): ClusterShape | undefined {
  const [cluster, replicas] = lastOfEach(directives, 'cluster', 'cluster-replicas');
  if (replicas && !cluster) throw usageError(replicas.origin, 'it needs --cluster');
  if (!cluster) return undefined;
  return toShape({
    masters: cluster.values.length > 0 ? countOf(cluster) : DEFAULT_SHAPE.masters,
    replicas: replicas && countOf(replicas),
  });
}
