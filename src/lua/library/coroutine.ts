import { resume, suspend } from '../calls';
import { failure, LuaError, machine } from '../machine';
import { toBytes } from '../numbers';
import { Closure, Coroutine, type Native, type Value } from '../values';
import { badArgument } from './arguments';

function create([body]: Value[]): Coroutine {
  if (!(body instanceof Closure)) throw badArgument(0, 'Lua function expected');
  return new Coroutine(body);
}

function coroutineIn([value]: Value[]): Coroutine {
  if (!(value instanceof Coroutine)) throw badArgument(0, 'coroutine expected');
  return value;
}

export const coroutineLibrary: Record<string, Native> = {
  create,
  resume: (args) => resume(coroutineIn(args), args.slice(1)).flat(),
  running: () => machine.coroutine,
  status: (args) => coroutineIn(args).status,
  wrap(args) {
    const coroutine = create(args);
    return (values) => {
      const [isFine, outcome] = resume(coroutine, values);
      if (isFine) return outcome;
      const message = toBytes(outcome);
      throw message === undefined ? new LuaError(outcome) : failure(message);
    };
  },
  yield: suspend,
};
