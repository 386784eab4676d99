import type { Workflow } from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, isError } from '@rowloom/values';

/** @param problemsOf the diagnostics of a mapping, which say so too if it does not exist */
export function validateWorkflow(
  { tasks }: Workflow,
  problemsOf: (mapping: string) => readonly Diagnostic[],
): Diagnostic[] {
  if (tasks.length === 0)
    return [{ code: 'no-tasks', severity: 'error', message: 'The workflow has no mapping yet.' }];
  return [...new Set(tasks.map(({ mapping }) => mapping))].flatMap((mapping): Diagnostic[] => {
    const problem = problemsOf(mapping).find(isError);
    if (!problem) return [];
    return [
      {
        code: 'invalid-task',
        severity: 'error',
        message: `${mapping} cannot run. ${describeDiagnostic(problem)}`,
      },
    ];
  });
}
