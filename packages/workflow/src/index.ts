export * from './run-workflow.ts';
export * from './validate-workflow.ts';
