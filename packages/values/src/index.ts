export * from './data-type.ts';
export * from './diagnostic.ts';
export * from './group-by.ts';
export * from './instant.ts';
export * from './present.ts';
export * from './row-flag.ts';
export * from './type-rules.ts';
export * from './type-text.ts';
