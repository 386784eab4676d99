import { Loader } from '@mantine/core';
import { groupKey, MAX_SAMPLE } from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic } from '@rowloom/values';
import { IconAlertCircle, IconEye, IconRefresh, IconRouteSquare } from '@tabler/icons-react';
import { type ReactNode, useMemo } from 'react';
import { Banner, IconButton, Placeholder, SmallButton } from '../../shell/parts.tsx';
import { SaveAsTest } from '../../tests/save-as-test.tsx';
import { askForKey } from '../../trace/side-panel.tsx';
import { useEditor, useView } from '../editor.ts';
import { type PreviewState, rowsOf } from '../use-preview.ts';
import { FlaggedRows } from './flagged-rows.tsx';
import { PreviewNotes } from './preview-notes.tsx';
import { SeekBanner, SeekMenu } from './seeking.tsx';

export interface PreviewRowsProps {
  readonly preview: PreviewState;
  readonly sample: number;
  onSample(sample: number): void;
}

function ShowButton({ problem }: { problem: Diagnostic }): ReactNode {
  const editor = useEditor();
  return problem.node && <SmallButton onClick={() => editor.show(problem)}>Show</SmallButton>;
}

export function PreviewRows({ preview: state, sample, onSample }: PreviewRowsProps): ReactNode {
  const { group, preview, problem, isFetching, refresh } = state;
  const { kind, name } = useEditor();
  const seek = useView((view) => view.seek);
  const subject = group && groupKey(group);
  // The grid is gone while an expression is invalid, and comes back where it was.
  const place = useMemo(() => ({ subject, top: 0, left: 0 }), [subject]);
  if (!group)
    return (
      <Placeholder icon={IconEye}>
        Select a node that has rows to see what a run would do with them. A preview writes nothing.
      </Placeholder>
    );
  if (problem) {
    const retry = <SmallButton onClick={refresh}>Try again</SmallButton>;
    return (
      <Placeholder
        icon={IconAlertCircle}
        action={
          problem.node && problem.node !== group.node ? (
            <ShowButton problem={problem} />
          ) : (
            !problem.field && retry
          )
        }
      >
        {describeDiagnostic(problem)}
      </Placeholder>
    );
  }
  const shown = rowsOf(state);
  if (seek && preview?.seek !== seek) return <SeekBanner seek={seek} />;
  if (!shown || !preview)
    return (
      <div className="placeholder">
        <Loader size="sm" role="img" aria-label={`Previewing ${groupKey(group)}`} />
      </div>
    );
  const more = sample < MAX_SAMPLE && (
    <SmallButton onClick={() => onSample(Math.min(sample * 10, MAX_SAMPLE))}>Read more</SmallButton>
  );
  // It reaches no target yet, so no run would fail on it.
  const stray = preview.failure ? undefined : shown.rows.find(({ error }) => error)?.error;
  return (
    <>
      {stray && <Banner severity="error">The first bad row: {stray}</Banner>}
      {preview.failure && (
        <Banner severity="error" actions={<ShowButton problem={preview.failure} />}>
          A run would fail. {preview.failure.message}
        </Banner>
      )}
      {!preview.host && preview.emptied.length > 0 && (
        <Banner severity="warning">
          A run first deletes every row of {preview.emptied.join(' and ')}.
        </Banner>
      )}
      {preview.seek && <SeekBanner seek={preview.seek} found={shown} />}
      <PreviewNotes
        preview={preview}
        actions={
          <>
            {(preview.sample !== undefined || shown.rows.length === sample) && more}
            {preview.sample !== undefined && <SeekMenu />}
          </>
        }
      />
      <FlaggedRows
        key={shown.node}
        shown={shown}
        sample={sample}
        isSample={preview.sample !== undefined}
        seek={preview.seek}
        place={place}
      >
        <IconButton
          icon={IconRouteSquare}
          label="Follow a row by its key"
          onClick={() => askForKey(name)}
        />
        {kind === 'mapping' && <SaveAsTest />}
        {isFetching ? (
          <Loader size={14} m={4} role="img" aria-label="Refreshing" />
        ) : (
          <IconButton icon={IconRefresh} label="Preview again" onClick={refresh} />
        )}
      </FlaggedRows>
    </>
  );
}
