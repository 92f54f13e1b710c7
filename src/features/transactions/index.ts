import type { Module } from '../../kernel/module';
import { transactionCommands } from './commands';
import { Transactions } from './transactions';

export const transactions: Module = {
  name: 'transactions',
  commands: transactionCommands,
  attach: (server) => new Transactions(server),
};
