export type { AppRouter } from './router.ts';
export * from './serve.ts';
