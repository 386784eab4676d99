export * from './command.ts';
export * from './databases.ts';
export * from './folders.ts';
export * from './postgres-server.ts';
export * from './programs.ts';
