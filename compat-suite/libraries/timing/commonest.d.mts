export function commonest<T>(race: () => Promise<T>, lead?: number): Promise<T>;
