export * from './column-lineage.ts';
export * from './diff.ts';
export * from './flows.ts';
export * from './port-lineage.ts';
export * from './sheet.ts';
