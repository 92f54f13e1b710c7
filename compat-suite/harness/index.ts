export { SERVICE } from './backends';
export { between, fields, keep, mask, random, time, unordered, unorderedPairs } from './looser';
export { program } from './program';
export { needing, on, since } from './scenario';
export { commands } from './script';
export { sleep, until } from './session';
export { ioredisCase, nodeRedisCase, useCase, type NeutralClient } from './use-case';
export { has } from '../../test/support/real-redis';
