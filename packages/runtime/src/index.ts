export type { TableEntry, TablePage } from '@rowloom/engine';
export { Project } from '@rowloom/project';
export * from './demo.ts';
export * from './listings.ts';
export * from './new-mapping.ts';
export * from './preview-saved.ts';
export * from './runs.ts';
export * from './validate.ts';
export * from './workspace.ts';
