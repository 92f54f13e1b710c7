import { map, type Reply } from '../../protocol/reply';

/** A map with fixed names. */
export const record = (fields: Record<string, Reply>): Reply => map(Object.entries(fields).flat());
