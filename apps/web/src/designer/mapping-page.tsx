import { analyse, DEFAULT_SAMPLE } from '@rowloom/mapping';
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
import { useLatestRun } from '../runs/use-latest-run.ts';
import { useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { MappingAddress } from '../shell/view-addresses.tsx';
import { SidePanel } from '../trace/side-panel.tsx';
import { Canvas } from './canvas/canvas.tsx';
import { NodePalette } from './canvas/palette.tsx';
import { useAdding } from './canvas/use-adding.ts';
import { DataPanel } from './data/data-panel.tsx';
import { AnalysedContext, Editor, EditorContext, useEditor, useView } from './editor.ts';
import { Inspector } from './inspector/inspector.tsx';
import { MappingRunButton } from './mapping-run-button.tsx';
import { StrayBanner, useStrays } from './stray-settings.tsx';
import { TaskChoice, useTaskContext } from './task-context.tsx';
import { usePreview } from './use-preview.ts';

const SHELF_OF = { mapping: MAPPINGS, mapplet: MAPPLETS };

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
