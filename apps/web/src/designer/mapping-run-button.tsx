import { parametersIn, type RunReport, textsOf, withoutState } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { RunButton } from '../runs/run-button.tsx';
import type { Runnable } from '../runs/use-latest-run.ts';
import { useAnalysed, useEditor } from './editor.ts';
import { usePresentParameters } from './inspector/parameters.tsx';
import type { MappingUse } from './task-context.tsx';

/** Runs what the preview shows: the workflow of the chosen task, or the mapping by itself. */
export function MappingRunButton({
  latest,
  uses,
}: {
  latest?: RunReport;
  uses: readonly MappingUse[];
}): ReactNode {
  const editor = useEditor();
  const { analysis, graph, use, values } = useAnalysed();
  const main: Runnable = use
    ? { kind: 'workflow', name: use.workflow }
    : { kind: 'mapping', name: editor.name };
  const others = [...new Set(uses.map(({ workflow }) => workflow))]
    .filter((name) => name !== use?.workflow)
    .map((name): Runnable => ({ kind: 'workflow', name }));
  const texts = graph.nodes.flatMap(textsOf).map(({ text }) => text);
  const declared = graph.parameters?.map(({ name }) => `$$${name}`) ?? [];
  const present = usePresentParameters();
  const parameters = parametersIn([...declared, ...texts], analysis.parameters)
    .filter((one) => one.use !== 'fragment' && one.name.startsWith('$$'))
    .map((one) => {
      const isPreviewed = values.some(({ name }) => name === one.name);
      const shown = isPreviewed ? present.get(one.name.toUpperCase()) : undefined;
      return { ...(shown ?? withoutState(one, analysis.parameters)), name: one.name.slice(2) };
    });
  const showProblems = (): void => editor.view.setState({ tab: 'problems' });
  const showRun = (): void => editor.view.setState({ tab: 'run', counts: 'run' });
  return (
    <RunButton
      main={main}
      label={use && use.tasks > 1 ? `Run ${use.workflow}` : undefined}
      others={others}
      parameters={parameters}
      latest={latest}
      onBlocked={analysis.valid ? undefined : showProblems}
      onStarted={showRun}
    />
  );
}
