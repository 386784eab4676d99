import {
  acceptOutcome,
  checkExpectations,
  judgeTest,
  type TestOutcome,
  type TestResult,
} from '@rowloom/mapping';
import { describeDiagnostic, isError, RowloomError, toDiagnostic } from '@rowloom/values';
import type { ProjectFiles } from '@rowloom/workflow';
import { type Drafts, filesOf } from '../project-files.ts';
import { withScratch } from '../scratch.ts';
import type { Workspace } from '../workspace.ts';
import { type PreparedTest, prepareTest } from './prepared-test.ts';
import type { ListedTest } from './test-files.ts';

export interface TestOptions {
  /** Makes a test that fails expect what the run left. */
  readonly update?: boolean;
  readonly drafts?: Drafts;
  readonly signal?: AbortSignal;
}

type Finding = Omit<TestResult, 'name' | 'mapping' | 'milliseconds'>;

/** The system variables say the same wherever the project lies. */
export function outcomeOfTest(
  { project, workers }: Workspace,
  { test, load }: PreparedTest,
  { scope }: ProjectFiles,
  signal?: AbortSignal,
): Promise<TestOutcome> {
  const facts = { project: 'test', runId: 'test', ...test.as };
  return withScratch(project, (scratch) =>
    workers.call('runTest', { test, load, project: scope, facts, scratch }, signal),
  );
}

function invalid(problems: readonly string[]): Finding {
  return { status: 'invalid', problems, differences: [], notes: [], canAccept: false };
}

async function carryOut(
  workspace: Workspace,
  name: string,
  { update, drafts, signal }: TestOptions,
): Promise<Finding> {
  const { project } = workspace;
  const { content: test, revision } = project.read('test', name);
  const files = filesOf(project, drafts);
  const prepared = prepareTest(test, files);
  const { load, analysis, diagnostics } = prepared;
  if (diagnostics.some(isError))
    return invalid(diagnostics.filter(isError).map(describeDiagnostic));

  const outcome = await outcomeOfTest(workspace, prepared, files, signal);
  const verdict = judgeTest(test, outcome, load, analysis);
  const problems = [...checkExpectations(test).map(describeDiagnostic), ...verdict.problems];
  const notes = [...diagnostics.map(describeDiagnostic), ...verdict.notes];
  if (problems.length + verdict.differences.length === 0)
    return { status: 'passed', ...verdict, notes, canAccept: false };
  // A mapping that has come to fail is more likely broken than meant to.
  const canAccept = !outcome.failure || test.expectedFailure !== undefined;
  if (!update || !canAccept) return { status: 'failed', ...verdict, problems, notes, canAccept };
  project.save('test', name, acceptOutcome(test, outcome, analysis), { revision });
  return { status: 'updated', ...verdict, notes: [], canAccept: false };
}

/** Runs a test. It opens none of the project's connections, and leaves nothing in the history. */
export async function runMappingTest(
  workspace: Workspace,
  test: ListedTest,
  options: TestOptions = {},
): Promise<TestResult> {
  const start = Date.now();
  const finding = await carryOut(workspace, test.name, options).catch((error) => {
    if (!(error instanceof RowloomError)) throw error;
    return invalid([describeDiagnostic(toDiagnostic(error))]);
  });
  return { ...test, ...finding, milliseconds: Date.now() - start };
}
