export * from './eval';
export * from './functions';
