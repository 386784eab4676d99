export * from './file-name.ts';
export * from './output.ts';
export * from './settings.ts';
export * from './widths.ts';
