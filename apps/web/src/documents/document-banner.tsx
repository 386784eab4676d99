import { notifications } from '@mantine/notifications';
import { commandsOf, workflowSchema } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { client, describeError, problemOf, UNREACHABLE } from '../api.ts';
import { askForName } from '../explorer/name-dialog.tsx';
import { Banner, SmallButton } from '../shell/parts.tsx';
import { may, useMay } from '../team/rights.tsx';
import type { Document } from './document.ts';
import { type DocumentKind, listPlaces, useOtherUsers } from './shelf.ts';

interface DocumentBannerProps<Content> {
  readonly kind: DocumentKind;
  readonly name: string;
  readonly document: Document<Content>;
  readonly readError: unknown;
}

function keepBoth<Content>({ kind, name, document }: DocumentBannerProps<Content>): void {
  askForName({
    title: `Keep both versions of ${name}`,
    label: 'Name of your version',
    verb: 'Save the copy',
    hint: `Where you both changed one setting, ${name} keeps the other's.`,
    initial: `${name}_mine`,
    async onAnswer(to) {
      await client[`${kind}s`].create.mutate({ name: to, content: asCopy(document.content) });
      await document.settle('theirs');
      notifications.show({ message: `Your version is saved as ${to}.` });
    },
  });
}

/** A set of parameters has no other name to go by, and only an administrator copies a command. */
function mayCopy(kind: DocumentKind, content: unknown): boolean {
  const workflow = kind === 'workflow' ? workflowSchema.safeParse(content).data : undefined;
  return (
    kind !== 'parameter' &&
    (may('administrator') || commandsOf(workflow ?? { tasks: [] }).length === 0)
  );
}

/** A copy of a workflow is not to run beside it. */
function asCopy(content: unknown): unknown {
  const isScheduled = content instanceof Object && 'schedule' in content && content.schedule;
  return isScheduled ? { ...content, schedule: { ...isScheduled, paused: true } } : content;
}

/** Why edits are not saved, and what can be done about it. */
export function DocumentBanner<Content>(props: DocumentBannerProps<Content>): ReactNode {
  const { kind, name, document, readError } = props;
  const { state, message, clashes } = useStore(document.status);
  const { savedBy } = useOtherUsers(kind, name);
  const mayEdit = useMay('designer');
  if (state === 'failed')
    return <Banner severity="warning">{message} Your edits are kept in this browser.</Banner>;
  if (clashes) {
    const actions = (
      <>
        <SmallButton onClick={() => document.settle('mine')}>Keep mine</SmallButton>
        <SmallButton onClick={() => document.settle('theirs')}>Take theirs</SmallButton>
        {mayCopy(kind, document.content) && (
          <SmallButton onClick={() => keepBoth(props)}>Keep both</SmallButton>
        )}
      </>
    );
    return (
      <Banner severity="warning" actions={actions}>
        This was also changed {savedBy ? `by ${savedBy}` : 'outside this tab'}:{' '}
        <b>{listPlaces(clashes)}</b>. All other changes of both are kept, whichever you choose.
      </Banner>
    );
  }
  if (state !== 'conflict' && !readError) return null;
  const isStuck = readError && [UNREACHABLE, 'newer-format'].includes(problemOf(readError).code);
  const isGone = readError && problemOf(readError).code === 'not-found';
  const keep = (
    <SmallButton onClick={() => document.overwrite()}>
      {isGone ? 'Bring it back as it is here' : 'Keep my version'}
    </SmallButton>
  );
  return (
    <Banner severity="warning" actions={mayEdit && !isStuck && keep}>
      {message ?? describeError(readError)}
    </Banner>
  );
}
