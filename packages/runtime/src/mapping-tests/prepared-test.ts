import { didYouMean } from '@rowloom/expression';
import {
  analyseLoad,
  checkTest,
  checkVariant,
  LAST_RUN,
  layerOf,
  type MappingTest,
} from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, isError, RowloomError } from '@rowloom/values';
import { type AnalysedLoad, type ProjectFiles, Scopes } from '@rowloom/workflow';
import { findTask } from '../previews.ts';

/** A test with the load that it runs. */
export interface PreparedTest extends AnalysedLoad {
  readonly test: MappingTest;
  /** With an error among them, it cannot run. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The mapping by itself, or as the test's task runs it. A task's full variant runs while there is no last run. */
export function loadUnderTest(
  { mapping, as, state = {} }: Pick<MappingTest, 'mapping' | 'as' | 'state'>,
  files: ProjectFiles,
): AnalysedLoad & Pick<MappingTest, 'errorLimit'> {
  const names = files.names('mapping');
  if (!names.includes(mapping)) {
    const message = `At mapping: The project has no mapping ${mapping}.${didYouMean(mapping, names)}`;
    throw new RowloomError('not-found', message, { field: 'mapping' });
  }
  const { step, task } = findTask(mapping, as, new Scopes(files));
  const { full } = task;
  const isFull = full?.load.name === mapping && (task.load.name !== mapping || !state[LAST_RUN]);
  const chosen = isFull ? full : task;
  // A test brings its own state, under the mapping's present name.
  const load = { ...chosen.load, mapping: { ...chosen.load.mapping, savedAs: undefined } };
  if (load.name === mapping) return { ...chosen, load, errorLimit: step.task.errorLimit };
  const message = `At as: The task ${as?.task} does not run ${mapping}.`;
  throw new RowloomError('not-found', message, { field: 'as' });
}

export function prepareTest(written: MappingTest, files: ProjectFiles): PreparedTest {
  const { load: usual, errorLimit } = loadUnderTest(written, files);
  const test = {
    ...written,
    errorLimit: written.errorLimit ?? errorLimit ?? usual.mapping.errorLimit,
  };
  checkVariant(usual.mapping, usual.variant ?? {});
  const own = { ...layerOf('the test', test.parameters ?? {}), beatsSaved: true };
  const load = { ...usual, layers: [own, ...(usual.layers ?? [])] };
  const analysis = analyseLoad(load, files.scope);
  const invalid = analysis.diagnostics.find(isError);
  if (!invalid) return { test, load, analysis, diagnostics: checkTest(test, load, analysis) };
  const message = `${test.mapping} cannot run. ${describeDiagnostic(invalid)}`;
  throw new RowloomError(invalid.code, message);
}
