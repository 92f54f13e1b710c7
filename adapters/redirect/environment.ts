// The variables through which a child gets register, and its parent's servers.
import { PORTS_VARIABLE, spellPorts } from '../../src/core';
import { withRealDisk } from '../loader/host';
import { registerFile } from './entry';
import { LINK_VARIABLE, spell } from './family';

const withFlag = (flag: string, given = ''): string => (given.includes(flag) ? given : `${flag} ${given}`);

/** An environment in which Node and Bun load register. */
export function withRegister(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const file = withRealDisk(registerFile);
  const ports = spellPorts();
  return {
    ...env,
    NODE_OPTIONS: withFlag(`--require ${JSON.stringify(file)}`, env.NODE_OPTIONS),
    BUN_OPTIONS: withFlag(JSON.stringify(`--preload=${file}`), env.BUN_OPTIONS),
    ...(ports && { [PORTS_VARIABLE]: ports }),
  };
}

export const withLink = (env: NodeJS.ProcessEnv, heritage: string): NodeJS.ProcessEnv => ({
  ...withRegister(env),
  [LINK_VARIABLE]: env[LINK_VARIABLE] === 'off' ? 'off' : heritage,
});

const NO_SYNC =
  'redis-double: this runtime cannot share servers with the child of a *Sync call; use spawn, exec or fork';

/** The child gets register, and an error once it needs a server. */
export const withoutLink = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => withLink(env, spell({ failure: NO_SYNC }));
