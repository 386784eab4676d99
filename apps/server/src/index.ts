export type { LogLevel } from './log.ts';
export type { AppRouter } from './router.ts';
export * from './serve.ts';
