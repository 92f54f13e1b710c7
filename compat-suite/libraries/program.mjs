// What each program here needs: where its server is, and a way to report what it saw.
export const host = '127.0.0.1';
export const port = Number(process.env.REDIS_PORT);
export const url = `redis://${host}:${port}`;

export function see(label, result) {
  console.log(JSON.stringify([label, result ?? null]));
}

/** The first argument of each of the next `count` events. */
export function next(emitter, event, count) {
  const seen = [];
  return new Promise((resolve) => emitter.on(event, (value) => seen.push(value) === count && resolve([...seen])));
}
