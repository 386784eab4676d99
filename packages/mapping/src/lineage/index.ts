export * from './column-lineage.ts';
export * from './diff.ts';
export * from './file-name-texts.ts';
export * from './native-sql.ts';
export type { Point } from './node-flows.ts';
export * from './port-lineage.ts';
export * from './sheet.ts';
