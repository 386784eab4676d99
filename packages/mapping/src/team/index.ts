export * from './audit.ts';
export * from './audit-actions.ts';
export * from './commands.ts';
export * from './merge.ts';
export * from './merge-files.ts';
export * from './roles.ts';
export * from './settings.ts';
