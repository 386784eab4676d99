import { IconArrowBackUp, IconArrowForwardUp, IconFileAlert } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeError, problemOf } from '../api.ts';
import { useCommands } from '../commands/registry.ts';
import { Page } from '../shell/page.tsx';
import { IconButton, Placeholder } from '../shell/parts.tsx';
import { OtherUsers } from '../team/other-users.tsx';
import { useMay } from '../team/rights.tsx';
import type { Document, SaveState } from './document.ts';
import { finishTyping } from './open-documents.ts';
import type { DocumentKind } from './shelf.ts';

/** A field that has nothing of its own to undo. */
const SETTLED = '[data-settled]';

const WORDS: Record<SaveState['state'], string> = {
  saved: 'Saved',
  saving: 'Saving…',
  conflict: 'Not saved',
  failed: 'Not saved',
};

/** Undo, redo, whether the file holds every edit, and who else has it open. */
export function DocumentControls<Content>({
  kind,
  name,
  document,
}: {
  kind: DocumentKind;
  name: string;
  document: Document<Content>;
}): ReactNode {
  return (
    <>
      {useMay('designer') ? (
        <EditControls document={document} />
      ) : (
        <span className="hint">Read only</span>
      )}
      <OtherUsers kind={kind} name={name} />
    </>
  );
}

function EditControls<Content>({ document }: { document: Document<Content> }): ReactNode {
  const state = useStore(document.status, (status) => status.state);
  const hasPast = useStore(document.store.temporal, (history) => history.pastStates.length > 0);
  const canUndo = useStore(document.asides, (all) => all.length > 0) || hasPast;
  const canRedo = useStore(document.store.temporal, (history) => history.futureStates.length > 0);
  const [undo, redo] = [(): void => document.travel('undo'), (): void => document.travel('redo')];
  useCommands([
    {
      group: 'Edit',
      label: 'Undo',
      icon: IconArrowBackUp,
      keys: ['mod+Z'],
      whileTyping: SETTLED,
      run: undo,
    },
    {
      group: 'Edit',
      label: 'Redo',
      icon: IconArrowForwardUp,
      keys: ['mod+shift+Z', 'mod+Y'],
      whileTyping: SETTLED,
      run: redo,
    },
    {
      group: 'Edit',
      label: 'Save now',
      keys: ['mod+S'],
      whileTyping: true,
      run() {
        finishTyping();
        void document.flush();
      },
    },
  ]);
  return (
    <>
      <IconButton large icon={IconArrowBackUp} label="Undo" disabled={!canUndo} onClick={undo} />
      <IconButton large icon={IconArrowForwardUp} label="Redo" disabled={!canRedo} onClick={redo} />
      <output className="hint" aria-label="Save state">
        {WORDS[state]}
      </output>
    </>
  );
}

/** The page of a file that is still loading, or that cannot be read. */
export function UnopenedPage({ name, error }: { name: string; error: unknown }): ReactNode {
  return (
    <Page title={name}>
      {error ? (
        <Placeholder icon={IconFileAlert}>
          {describeError(error)}
          {problemOf(error).code === 'not-found' &&
            ' It may have been renamed or deleted. Look for it in the sidebar.'}
        </Placeholder>
      ) : (
        <Placeholder>Opening {name}…</Placeholder>
      )}
    </Page>
  );
}
