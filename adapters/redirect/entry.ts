import { resolve } from '../loader/modules';

/** The built file behind `redis-double/register`. */
export const registerFile = (): string => resolve('redis-double/register', __filename);
