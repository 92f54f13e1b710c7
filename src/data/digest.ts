import { createHash } from 'node:crypto';
import type { Bytes } from '../protocol/reply';

export const sha1 = (bytes: Bytes): string => createHash('sha1').update(bytes, 'latin1').digest('hex');
