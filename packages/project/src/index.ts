export * from './connections.ts';
export * from './folder-file.ts';
export * from './history.ts';
export { MAX_FILE_BYTES, parseJsonFile } from './json-file.ts';
export * from './process-liveness.ts';
export * from './project.ts';
export * from './project-state.ts';
export * from './renaming.ts';
export * from './store.ts';
