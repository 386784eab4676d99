export * from './connector.ts';
export * from './registry.ts';
export { scripts } from './sqlite/scripts.ts';
export * from './writer/changes.ts';
export * from './writer/writer.ts';
