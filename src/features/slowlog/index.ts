import { parseDouble } from '../../data/float';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError, whole, wordsOf, yesOrNo, type Kind } from '../../kernel/config/kinds';
import type { Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { slowlogCommands } from './commands';
import { Timings } from './samples';
import { measure } from './stopwatch';

const DEFAULT_SLOW_MICROSECONDS = 10000;

const percentiles: Kind = (value) =>
  wordsOf(value)
    .map((word) => {
      const percentile = parseDouble(word);
      if (percentile === undefined) throw new SettingError('Invalid latency-tracking-info-percentiles parameters');
      if (percentile >= 0 && percentile <= 100) return Number(percentile.toFixed(6));
      throw new SettingError('latency-tracking-info-percentiles parameters should sit between [0.0,100.0]');
    })
    .join(' ');

function apply(server: Server): void {
  const slow = server.config['slowlog-log-slower-than'];
  const watchesSlow = slow >= 0 && slow !== DEFAULT_SLOW_MICROSECONDS;
  server.get(Timings).isOn = watchesSlow || server.config['latency-monitor-threshold'] > 0;
}

const SETTINGS = {
  'latency-monitor-threshold': { kind: whole(), initial: 0, apply },
  'latency-tracking': { kind: yesOrNo, initial: true },
  'latency-tracking-info-percentiles': { kind: percentiles, initial: '50 99 99.9' },
  'slowlog-log-slower-than': { kind: whole(-1), initial: DEFAULT_SLOW_MICROSECONDS, apply },
  'slowlog-max-len': { kind: whole(), initial: 128 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

export const slowlog: Module = {
  name: 'slowlog',
  group: 'server',
  commands: slowlogCommands,
  settings: SETTINGS,
  attach(server) {
    const timings = new Timings();
    server.around('measure', (call) => measure(timings, call)).set(true);
    return timings;
  },
};
