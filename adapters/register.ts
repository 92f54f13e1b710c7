import { isOff } from '../src/core';
import { loadClientFile } from './client';
import { isWatcher } from './data-file';
import { inJest } from './detection';
import { assertBunIsRecent, inBun } from './redirect/bun/api';
import { registerInBunChildren } from './redirect/bun/children';
import { redirectInBun } from './redirect/bun/modules';
import { guardRedisClient } from './redirect/bun/redis-client';
import { registerInChildren } from './redirect/children';
import { isRegistered, markRegistered } from './redirect/entry';
import { chooseServers } from './redirect/family';
import { guardSockets } from './redirect/guard';
import { interceptUntil } from './redirect/intercept';
import { redirectInJest } from './redirect/jest';
import { assertNoClientLoaded } from './redirect/loaded';
import { redirectInNode } from './redirect/node';
import { guardRuntimeSockets } from './redirect/runtime-sockets';
import { redirectFetch } from './redirect/upstash';

if (!isRegistered() && !isOff()) {
  if (inBun) assertBunIsRecent();
  assertNoClientLoaded();
  if (!isWatcher()) chooseServers();
  let isOver = (): boolean => false;
  if (inJest) isOver = redirectInJest();
  else if (inBun) redirectInBun();
  else redirectInNode();
  const intercept = interceptUntil(isOver);
  guardSockets(intercept);
  guardRuntimeSockets(intercept);
  redirectFetch(intercept);
  if (inBun) {
    guardRedisClient();
    registerInBunChildren(intercept, isOver);
  } else if (!isWatcher()) registerInChildren(intercept, isOver);
  markRegistered();
}

// For the stand-ins of redirect/jest.ts. The public entry exports nothing.
export default loadClientFile;
