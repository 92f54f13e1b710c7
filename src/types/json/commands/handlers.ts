export * from './arrays';
export * from './read';
export * from './scalars';
export * from './write';
