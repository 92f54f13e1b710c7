import { loadClientFile } from './client';
import { useDataFile } from './data-file';
import { inJest } from './detection';
import { registerInChildren } from './redirect/children';
import { isRegistered, markRegistered } from './redirect/entry';
import { guardSockets } from './redirect/guard';
import { interceptUntil } from './redirect/intercept';
import { redirectInJest } from './redirect/jest';
import { assertNoClientLoaded } from './redirect/loaded';
import { redirectInNode } from './redirect/node';

if (!isRegistered()) {
  assertNoClientLoaded();
  const file = process.env.REDIS_DOUBLE_FILE;
  if (file) useDataFile(file);
  let isOver = (): boolean => false;
  if (inJest) isOver = redirectInJest();
  else redirectInNode();
  const intercept = interceptUntil(isOver);
  guardSockets(intercept);
  registerInChildren(intercept);
  markRegistered();
}

// For the stand-ins of redirect/jest.ts. The public entry exports nothing.
export default loadClientFile;
