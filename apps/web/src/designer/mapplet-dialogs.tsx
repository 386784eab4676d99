import { emptyMapping, extractMapplet, type ProjectScope } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { client, notifyError } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { pathOf, refreshOverview, useOverview } from '../shell/overview.ts';
import type { Editor } from './editor.ts';

interface MappletDialogProps {
  readonly title: string;
  readonly verb: string;
  readonly summary: string;
  onSubmit(name: string): Promise<void>;
  onClose(): void;
}

function MappletDialog({ summary, ...dialog }: MappletDialogProps): ReactNode {
  const taken = useOverview().scope.mapplets.map(({ name }) => name);
  return (
    <FormDialog taken={taken} {...dialog}>
      <span className="hint">{summary}</span>
    </FormDialog>
  );
}

export function openNewMappletDialog(): void {
  const create = async (name: string): Promise<void> => {
    await client.mapplets.create.mutate({ name, content: emptyMapping() });
    navigate(pathOf('mapplet', name));
  };
  openDialog((close) => (
    <MappletDialog
      title="New mapplet"
      verb="Create"
      summary="A part of a mapping that any mapping can use as one node."
      onSubmit={create}
      onClose={close}
    />
  ));
}

export function openExtractDialog(
  editor: Editor,
  nodes: readonly string[],
  project: ProjectScope,
): void {
  const extraction = (name: string): ReturnType<typeof extractMapplet> =>
    extractMapplet(editor.document.content, nodes, name, project);
  const extract = async (name: string): Promise<void> => {
    const { mapplet, mapping, node } = extraction(name);
    await client.mapplets.create.mutate({ name, content: mapplet });
    await refreshOverview();
    editor.edit((draft) => Object.assign(draft, mapping));
    editor.select({ nodes: [node] });
  };
  try {
    // A selection that will not do is refused before a name is asked for.
    extraction('trial');
  } catch (error) {
    notifyError(error);
    return;
  }
  const summary = `One node that uses the new mapplet takes the place of the ${countOf(nodes.length, 'selected node')}.`;
  openDialog((close) => (
    <MappletDialog
      title="Extract as mapplet"
      verb="Extract"
      summary={summary}
      onSubmit={extract}
      onClose={close}
    />
  ));
}
