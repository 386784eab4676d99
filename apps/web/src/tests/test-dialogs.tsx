import { FORMAT_VERSION, type MappingTest } from '@rowloom/mapping';
import { client, notifyError } from '../api.ts';
import type { Editor } from '../designer/editor.ts';
import { forgetDocument, saveDocument } from '../documents/open-documents.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { Confirm } from '../shell/parts.tsx';
import { forgetRun, refreshTests } from './test-runs.ts';

/** Asks for a name, and shows the test that gets it. */
function askForName(
  editor: Editor,
  words: { readonly title: string; readonly verb: string },
  give: (name: string) => Promise<unknown>,
): void {
  const submit = async (name: string): Promise<void> => {
    await give(name);
    forgetRun(name);
    editor.view.setState({ test: name });
  };
  openDialog((close) => (
    <FormDialog {...words} taken={[]} onSubmit={submit} onClose={close}>
      {null}
    </FormDialog>
  ));
}

export function askToCreate(editor: Editor, as: MappingTest['as']): void {
  const content = { formatVersion: FORMAT_VERSION, mapping: editor.name, as };
  askForName(editor, { title: 'New test', verb: 'Create' }, (name) =>
    client.tests.create.mutate({ name, content }),
  );
}

export function askToRename(editor: Editor, name: string): void {
  askForName(editor, { title: `Rename ${name}`, verb: 'Rename' }, async (to) => {
    await saveDocument('test', name, 'Nothing was renamed');
    await client.tests.rename.mutate({ name, to });
    forgetDocument('test', name);
  });
}

export function askToDelete(name: string): void {
  const remove = (): void => {
    forgetRun(name);
    forgetDocument('test', name);
    void client.tests.remove.mutate({ name }).then(refreshTests, notifyError);
  };
  openDialog((close) => (
    <Confirm title={`Delete ${name}?`} verb="Delete" onConfirm={remove} onClose={close}>
      A copy of its file is kept in .rowloom/deleted.
    </Confirm>
  ));
}
