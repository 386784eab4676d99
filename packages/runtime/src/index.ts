export type { TableEntry, TablePage } from '@rowloom/engine';
export {
  AuditLog,
  addEnvironment,
  backUp,
  Connections,
  changeEnvironment,
  isProtected,
  MAX_FILE_BYTES,
  Project,
  removeEnvironment,
  restoreBackup,
} from '@rowloom/project';
export * from './committed.ts';
export { compare } from './comparison.ts';
export * from './demo.ts';
export * from './entities.ts';
export * from './evaluator.ts';
export type { FileChoices } from './file-source.ts';
export * from './first-lines.ts';
export * from './fix.ts';
export * from './lineage.ts';
export * from './listings.ts';
export * from './local-user.ts';
export * from './mapping-tests/index.ts';
export * from './migration/import.ts';
export * from './migration/report.ts';
export * from './new-mapping.ts';
export * from './open-environments.ts';
export * from './outline.ts';
export * from './parameter-uses.ts';
export type { ActivePlan } from './plans/active-plan.ts';
export * from './plans/planned-rows.ts';
export * from './previews.ts';
export { filesOf } from './project-files.ts';
export * from './protection.ts';
export * from './query-columns.ts';
export * from './refresh.ts';
export * from './remove-environment.ts';
export * from './rename.ts';
export * from './retention.ts';
export type { ActiveRun } from './runs/active-run.ts';
export * from './runs/monitor.ts';
export { QUEUE_FULL, STOPPING } from './runs/queue.ts';
export type { RunOptions } from './runs/run-context.ts';
export { editSaved, listSaved, type SavedValue } from './saved-state.ts';
export * from './scheduler.ts';
export * from './traces.ts';
export * from './uploads.ts';
export { nodeSettingsOf, usesOf } from './uses.ts';
export * from './validate.ts';
export * from './workspace.ts';
