// ioredis passes both its commands and their replies as values.
import { fromBuffer, fromText, toBuffer, toText, type Bytes } from '../../src/core';
import { aroundConstructor, type ClassFile, type Hooks } from '../hooks/wrap';
import { MemorySocket } from '../socket';
import { toValue, type Dialect } from './values';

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

const AS_TEXT: Dialect = { text: toText };
const AS_BUFFERS: Dialect = { text: toBuffer };

function hookCommand({ default: { prototype } }: { default: { prototype: Command } }): void {
  const { toWritable } = prototype;
  prototype.toWritable = function (socket) {
    if (!(socket instanceof MemorySocket)) return toWritable.call(this, socket);
    const { args } = this;
    const command = new Array<Bytes>(args.length + 1);
    command[0] = fromText(this.name);
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      command[i + 1] = typeof arg === 'string' ? fromText(arg) : fromBuffer(arg);
    }
    socket.stage(command);
    return '';
  };
}

function hookDataHandler(file: ClassFile<[Client, ParserOptions]>): void {
  aroundConstructor(file, (construct, client, options) => {
    const handler = construct(client, options) as { returnReply(value: unknown): void };
    if (client.stream instanceof MemorySocket && !options.stringNumbers && options.replyMapping !== 'resp3') {
      client.stream.offerRepliesTo((reply, protocol) => {
        const command = client.commandQueue.peekFront()?.command;
        if (!command || client.condition.subscriber || client.status === 'monitoring') return false;
        const value = toValue(reply, protocol, command.replyEncoding === 'utf8' ? AS_TEXT : AS_BUFFERS);
        if (value === undefined) return false;
        handler.returnReply(value);
        return true;
      });
    }
    return handler;
  });
}

export const ioredisShortCut: Hooks = { 'built/Command.js': hookCommand, 'built/DataHandler.js': hookDataHandler };
