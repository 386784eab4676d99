export * from './connections.ts';
export * from './folder-file.ts';
export * from './history.ts';
export * from './process-liveness.ts';
export * from './project.ts';
export * from './project-state.ts';
export * from './renaming.ts';
export * from './store.ts';
