export type { ImportedFile, Surroundings } from './harvest.ts';
export * from './import.ts';
export type { ExportFile } from './read-export.ts';
