// Lets ioredis and the core pass commands and common replies as values, where RESP would cost more than the command.
// Errors, pushes and all else that is unusual still travel as RESP, in order.
import {
  formatDouble,
  fromBuffer,
  fromText,
  toBuffer,
  toText,
  type Bytes,
  type Protocol,
  type Reply,
} from '../../src/core';
import type { ClientPackage } from '../packages';
import { MemorySocket } from '../socket';
import { aroundConstructor, type ClassFile, type Hooks } from './wrap';

interface Command {
  name: string;
  args: (string | Buffer)[];
  replyEncoding?: string | null;
  toWritable(socket: unknown): string | Buffer;
}

interface Client {
  stream: unknown;
  status: string;
  condition: { subscriber: unknown };
  commandQueue: { peekFront(): { command: Command } | undefined };
}

interface ParserOptions {
  stringNumbers?: boolean;
  replyMapping?: string;
}

const { isArray } = Array;
const { isSafeInteger } = Number;
// An import from another part of the build is a getter.
const [textToBytes, bytesToText, bytesToBuffer] = [fromText, toText, toBuffer];

/** The newest minor version of each major one whose internals were checked. Others speak RESP throughout. */
const KNOWN: Readonly<Record<string, number>> = { 'ioredis 5': 11, 'ioredis 6': 2, 'iovalkey 0': 4 };

export function hasShortCut({ name, version }: ClientPackage): boolean {
  const [major, minor] = version.split('.');
  return Number(minor) <= KNOWN[`${name} ${major}`];
}

function hookCommand({ default: { prototype } }: { default: { prototype: Command } }): void {
  const { toWritable } = prototype;
  prototype.toWritable = function (socket) {
    if (!(socket instanceof MemorySocket)) return toWritable.call(this, socket);
    const { args } = this;
    const command = new Array<Bytes>(args.length + 1);
    command[0] = textToBytes(this.name);
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      command[i + 1] = typeof arg === 'string' ? textToBytes(arg) : fromBuffer(arg);
    }
    socket.stage(command);
    return '';
  };
}

type Spell = (bytes: Bytes) => string | Buffer;

function toValues(items: Reply[], protocol: Protocol, spell: Spell): unknown[] | undefined {
  const values = new Array<unknown>(items.length);
  for (let i = 0; i < items.length; i++) {
    if ((values[i] = toValue(items[i], protocol, spell)) === undefined) return undefined;
  }
  return values;
}

/** What the client's parser would make of a reply, or undefined where that is best left to it. */
function toValue(reply: Reply, protocol: Protocol, spell: Spell): unknown {
  if (typeof reply === 'string') return spell(reply);
  // The parser rounds large integers in its own way, and no integer is a negative zero.
  if (typeof reply === 'number') return isSafeInteger(reply * 2) && isSafeInteger(reply) ? reply + 0 : undefined;
  if (reply === null) return null;
  if (isArray(reply)) return toValues(reply, protocol, spell);
  if (typeof reply !== 'object' || !('kind' in reply)) return undefined;
  switch (reply.kind) {
    case 'status':
      return reply.text === 'OK' || reply.text === 'QUEUED' ? spell(reply.text) : undefined;
    case 'set':
    case 'map':
      return toValues(reply.items, protocol, spell);
    case 'pairs':
      return protocol === 2 ? toValues(reply.items, protocol, spell) : undefined;
    case 'verbatim':
      return protocol === 2 ? spell(reply.text) : undefined;
    case 'double':
      return protocol === 2 ? spell(reply.text ?? formatDouble(reply.value)) : undefined;
    default:
      return undefined;
  }
}

function hookDataHandler(file: ClassFile<[Client, ParserOptions]>): void {
  aroundConstructor(file, (construct, client, options) => {
    const handler = construct(client, options) as { returnReply(value: unknown): void };
    if (client.stream instanceof MemorySocket && !options.stringNumbers && options.replyMapping !== 'resp3') {
      client.stream.offerRepliesTo((reply, protocol) => {
        const command = client.commandQueue.peekFront()?.command;
        if (!command || client.condition.subscriber || client.status === 'monitoring') return false;
        const value = toValue(reply, protocol, command.replyEncoding === 'utf8' ? bytesToText : bytesToBuffer);
        if (value === undefined) return false;
        handler.returnReply(value);
        return true;
      });
    }
    return handler;
  });
}

export const shortCutHooks: Hooks = { 'built/Command.js': hookCommand, 'built/DataHandler.js': hookDataHandler };
