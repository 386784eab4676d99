import {
  analyse,
  DEFAULT_SAMPLE,
  parametersIn,
  type RunReport,
  textsOf,
  withoutState,
} from '@rowloom/mapping';
import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { UNREACHABLE } from '../api.ts';
import { Workbench } from '../board/workbench.tsx';
import { DocumentBanner } from '../documents/document-banner.tsx';
import { DocumentControls, UnopenedPage } from '../documents/document-controls.tsx';
import { MAPPINGS, MAPPLETS } from '../documents/open-documents.ts';
import { useDocument } from '../documents/shelf.ts';
import { useLineageCommands } from '../lineage/use-lineage-commands.tsx';
import { RunButton } from '../runs/run-button.tsx';
import { type Runnable, useLatestRun } from '../runs/use-latest-run.ts';
import { useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { MappingAddress } from '../shell/view-addresses.tsx';
import { SidePanel } from '../trace/side-panel.tsx';
import { Canvas } from './canvas/canvas.tsx';
import { NodePalette } from './canvas/palette.tsx';
import { useAdding } from './canvas/use-adding.ts';
import { DataPanel } from './data/data-panel.tsx';
import {
  AnalysedContext,
  Editor,
  EditorContext,
  useAnalysed,
  useEditor,
  useView,
} from './editor.ts';
import { Inspector } from './inspector/inspector.tsx';
import { usePresentParameters } from './inspector/parameters.tsx';
import {
  type MappingUse,
  StrayBanner,
  TaskChoice,
  useStrays,
  useTaskContext,
} from './task-context.tsx';
import { usePreview } from './use-preview.ts';

const SHELF_OF = { mapping: MAPPINGS, mapplet: MAPPLETS };

/** Runs what the preview shows: the workflow of the chosen task, or the mapping by itself. */
function MappingRunButton({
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

function Side(): ReactNode {
  const commands = useLineageCommands();
  return (
    <SidePanel>
      <Inspector commands={commands} />
    </SidePanel>
  );
}

function Designer({ readError }: { readError: unknown }): ReactNode {
  const editor = useEditor();
  const { kind, name, document } = editor;
  const nodes = useStore(document.store, (state) => state.content.nodes);
  const links = useStore(document.store, (state) => state.content.links);
  const parameters = useStore(document.store, (state) => state.content.parameters);
  const { scope, demoDay } = useOverview();
  const context = useTaskContext(editor);
  const { use } = context;
  const project = useMemo(
    () => ({ ...scope, layers: use?.layers, swaps: use?.swaps, isMapplet: kind === 'mapplet' }),
    [scope, use, kind],
  );
  const conversions = useStore(editor.document.store, ({ content }) => content.conversions);
  const errorLimit = useStore(editor.document.store, ({ content }) => content.errorLimit);
  const graph = useMemo(
    () => ({ errorLimit, conversions, parameters, nodes, links }),
    [errorLimit, conversions, parameters, nodes, links],
  );
  const analysis = useMemo(() => analyse(graph, project), [graph, project]);
  const [sample, setSample] = useState(DEFAULT_SAMPLE);
  const strays = useStrays(editor, nodes);
  const unfit = strays.find(
    ({ workflow, task }) => workflow === use?.workflow && task === use.task,
  );
  const previewed = usePreview(
    editor,
    context,
    graph,
    analysis,
    useView((view) => view.selection),
    sample,
  );
  // Without the task's setting, these would not be the rows that the task loads.
  const preview = unfit ? { ...previewed, preview: undefined, problem: unfit.problem } : previewed;
  const latest = useLatestRun({ kind: 'mapping', name });
  const lastLoad = latest?.tasks.findLast((task) => task.mapping === name);
  const { addTable } = useAdding();

  const { problem } = preview;
  const { problems: found, parameters: values } = preview.preview ?? {};
  const analysed = useMemo(() => {
    const isNew =
      problem?.node !== undefined &&
      problem.code !== UNREACHABLE &&
      !analysis.diagnostics.includes(problem);
    return {
      graph,
      project,
      use,
      values: values ?? [],
      analysis,
      diagnostics: [
        ...analysis.diagnostics,
        ...strays.map((one) => one.problem),
        ...(isNew ? [problem] : (found ?? [])),
      ],
    };
  }, [graph, project, use, values, analysis, strays, problem, found]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit or a new day outdates what a run showed
  useEffect(
    () =>
      editor.view.setState(({ tab }) => ({
        counts: 'preview',
        seek: undefined,
        tab: tab === 'run' ? 'preview' : tab,
      })),
    [editor, graph, demoDay],
  );

  return (
    <AnalysedContext value={analysed}>
      <Page
        title={name}
        status={
          <>
            <DocumentControls kind={kind} name={name} document={document} />
            <TaskChoice {...context} />
          </>
        }
        actions={kind === 'mapping' && <MappingRunButton latest={latest} uses={context.uses} />}
        palette={<NodePalette />}
        onAddTable={addTable}
      >
        <DocumentBanner document={document} readError={readError} kind={kind} name={name} />
        <StrayBanner strays={strays} />
        <Workbench
          canvas={
            <Canvas
              previewCounts={preview.preview?.counts}
              run={kind === 'mapping' ? lastLoad : undefined}
            />
          }
          below={
            <DataPanel preview={preview} latest={latest} sample={sample} onSample={setSample} />
          }
          settings={<Side />}
        />
      </Page>
    </AnalysedContext>
  );
}

export function MappingPage({ kind, name }: Pick<Editor, 'kind' | 'name'>): ReactNode {
  const { document, error } = useDocument(SHELF_OF[kind], name);
  const editor = useMemo(
    () => document && new Editor(kind, name, document),
    [kind, name, document],
  );
  if (!editor) return <UnopenedPage name={name} error={error} />;
  return (
    <EditorContext value={editor}>
      <MappingAddress editor={editor} />
      <ReactFlowProvider>
        <Designer readError={error} />
      </ReactFlowProvider>
    </EditorContext>
  );
}
