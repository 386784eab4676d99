import { Button } from '@mantine/core';
import { IconArrowBackUp, IconArrowForwardUp, IconFileAlert } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeError, notifyError, problemOf, UNREACHABLE } from '../api.ts';
import { useCommands } from '../commands/registry.ts';
import { Page } from '../shell/page.tsx';
import { Banner, IconButton, Placeholder } from '../shell/parts.tsx';
import type { Document, Saved, SaveState } from './document.ts';
import { finishTyping } from './open-documents.ts';

/** A field that has nothing of its own to undo. */
const SETTLED = '[data-settled]';

const WORDS: Record<SaveState['state'], string> = {
  saved: 'Saved',
  saving: 'Saving…',
  conflict: 'Not saved',
  failed: 'Not saved',
};

/** Undo, redo, and whether the file holds every edit. */
export function DocumentControls<Content>({
  document,
}: {
  document: Document<Content>;
}): ReactNode {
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

interface DocumentBannerProps<Content> {
  readonly document: Document<Content>;
  readonly readError: unknown;
  read(): Promise<Saved<Content>>;
}

export function DocumentBanner<Content>({
  document,
  readError,
  read,
}: DocumentBannerProps<Content>): ReactNode {
  const { state, message } = useStore(document.status);
  if (state === 'failed')
    return <Banner severity="warning">{message} Your edits are kept in this browser.</Banner>;
  const keep = (
    <Button size="compact-xs" variant="default" onClick={() => document.flush(true)}>
      Keep my version
    </Button>
  );
  if (state === 'conflict') {
    const take = (): Promise<void> => read().then((saved) => document.adopt(saved), notifyError);
    const actions = (
      <>
        {keep}
        <Button size="compact-xs" variant="default" onClick={take}>
          Load the other version
        </Button>
      </>
    );
    return (
      <Banner severity="warning" actions={actions}>
        {message}
      </Banner>
    );
  }
  if (!readError) return null;
  const isOffline = problemOf(readError).code === UNREACHABLE;
  return (
    <Banner severity="warning" actions={!isOffline && keep}>
      {describeError(readError)}
    </Banner>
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
