import {
  checkVariant,
  DATABASE_KINDS,
  type MappingTask,
  NO_VALUE,
  taskScriptsOf,
} from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, isError } from '@rowloom/values';
import { settableAt } from './settable.ts';
import { type AnalysedLoad, connectionsNamedIn, type TaskLoad, variantsOf } from './task-load.ts';
import type { TaskCheck } from './validate-task.ts';

function checkLoad(check: TaskCheck, { load, analysis }: AnalysedLoad): void {
  check.attempt('mapping', () => checkVariant(load.mapping, load.variant ?? {}));
  const errors = analysis.diagnostics.filter(isError);
  const problem = errors.find(({ code }) => code !== NO_VALUE) ?? errors[0];
  const message = problem && `${load.name} cannot run. ${describeDiagnostic(problem)}`;
  if (message && problem.code === NO_VALUE)
    check.problems.push({ code: NO_VALUE, severity: 'warning', message });
  else if (message) check.error('invalid-task', message);
  for (const field of ['preSql', 'postSql'] as const) {
    check.attempt(field, () => {
      for (const { connection } of taskScriptsOf(load, analysis, field))
        check.connection(connection, DATABASE_KINDS, field);
    });
  }
}

/** What a task sets and its mapping does not have is most likely misspelt. */
function checkSettings(check: TaskCheck, task: MappingTask, load: TaskLoad): void {
  for (const name of Object.keys(task.copyOut ?? {})) check.variable(name, 'copyOut');
  const given = [
    ...Object.keys({ ...task.parameters, ...task.full?.parameters, ...task.copyIn }),
    ...Object.values(task.copyOut ?? {}),
  ];
  check.values(task.mapping, given, settableAt(load, task));
  const named = variantsOf(load).flatMap(connectionsNamedIn);
  for (const name of Object.keys(task.connections ?? {}).filter((one) => !named.includes(one)))
    check.error(
      'unknown-connection',
      `${task.mapping} does not use a connection ${name}.`,
      'connections',
    );
}

/** @param failure why the task has no load */
export function checkMappingTask(
  check: TaskCheck,
  task: MappingTask,
  load?: TaskLoad,
  failure?: Diagnostic,
): void {
  if (failure) check.problems.push({ ...failure, field: 'mapping' });
  if (!load) return;
  for (const variant of variantsOf(load)) checkLoad(check, variant);
  const lint = load.analysis.diagnostics.find(
    ({ code, node = '' }) => code === 'strict-watermark' && node in (task.filters ?? {}),
  );
  if (lint)
    check.problems.push({
      code: lint.code,
      severity: 'warning',
      message: describeDiagnostic(lint),
    });
  checkSettings(check, task, load);
}
