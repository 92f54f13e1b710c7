// Stands in for src/data/processor.ts beside a real server that runs as x86-64 under emulation. See vitest.config.mts.
export const IS_X64 = true;
