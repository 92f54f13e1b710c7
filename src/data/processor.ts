/** Where C leaves a result to the processor, we match a Redis built for this machine: x86-64, or else 64-bit Arm. */
export const IS_X64 = process.arch === 'x64';
