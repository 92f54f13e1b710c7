import { map, status, type Reply } from '../../protocol/reply';

/** The reply of an INFO command. */
export const facts = (values: Record<string, Reply>): Reply =>
  map(Object.entries(values).flatMap(([label, value]) => [status(label), value]));
