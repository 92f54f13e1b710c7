/** Compares versions such as `7.4` and `8.0.2`. */
export function isAtLeast(version: string, wanted: string): boolean {
  const parts = version.split('.').map(Number);
  const differences = wanted.split('.').map((part, index) => (parts[index] ?? 0) - Number(part));
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
