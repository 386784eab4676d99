import {
  commandsOf,
  type FunctionFile,
  isSameContent,
  type Mapping,
  type MappingTest,
  type ParameterSet,
  type Workflow,
} from '@rowloom/mapping';
import { client, queryClient, trpc } from '../api.ts';
import { refreshOverview } from '../shell/overview.ts';
import { may, refuseUnless } from '../team/rights.tsx';
import type { Document } from './document.ts';
import { type DocumentKind, type Files, Shelf } from './shelf.ts';

export const MAPPINGS = new Shelf<Mapping>('mapping', {
  read: (name) => client.mappings.get.query({ name }),
  save: (name, content, replaced) => client.mappings.save.mutate({ name, content, ...replaced }),
});

export const WORKFLOWS = new Shelf<Workflow>('workflow', {
  read: (name) => client.workflows.get.query({ name }),
  save: (name, content, replaced) => client.workflows.save.mutate({ name, content, ...replaced }),
  allows: (before, after) =>
    may('administrator') ||
    isSameContent(commandsOf(before), commandsOf(after)) ||
    refuseUnless('administrator', 'add, change or remove a command'),
});

/** Mappings are checked against what the overview brings of these files. */
function inOverview<Content>(kind: 'function' | 'mapplet' | 'parameter'): Files<Content>['save'] {
  return async (name, content, replaced) => {
    const saved = await client[`${kind}s`].save.mutate({ name, content, ...replaced });
    void refreshOverview();
    return saved;
  };
}

export const FUNCTIONS = new Shelf<FunctionFile>('function', {
  read: (name) => client.functions.get.query({ name }),
  save: inOverview('function'),
});

export const MAPPLETS = new Shelf<Mapping>('mapplet', {
  read: (name) => client.mapplets.get.query({ name }),
  save: inOverview('mapplet'),
});

export const PARAMETERS = new Shelf<ParameterSet>('parameter', {
  read: (name) => client.parameters.get.query({ name }),
  save: inOverview('parameter'),
});

export const TESTS = new Shelf<MappingTest>('test', {
  read: (name) => client.tests.get.query({ name }),
  async save(name, content, replaced) {
    const revision = await client.tests.save.mutate({ name, content, ...replaced });
    const queryKey = trpc.tests.get.queryKey({ name });
    // A read that is under way may bring what the file held before.
    await queryClient.cancelQueries({ queryKey }, { revert: false });
    queryClient.setQueryData(queryKey, { content, revision });
    return revision;
  },
});

const SHELVES = {
  test: TESTS,
  mapping: MAPPINGS,
  mapplet: MAPPLETS,
  workflow: WORKFLOWS,
  function: FUNCTIONS,
  parameter: PARAMETERS,
};

function allDocuments(): Pick<Document<unknown>, 'keepDraft'>[] {
  return Object.values(SHELVES).flatMap(({ documents }) => [...documents.values()]);
}

/** @param outcome what the user is told has not happened, if the edits cannot be saved */
export async function saveDocument(
  kind: DocumentKind,
  name: string,
  outcome: string,
): Promise<void> {
  if ((await SHELVES[kind].documents.get(name)?.flush()) !== false) return;
  throw new Error(`${outcome}, because your edits of ${name} are not saved. Open it to see why.`);
}

export async function saveAll(outcome: string): Promise<void> {
  for (const { kind, documents } of Object.values(SHELVES))
    for (const name of documents.keys()) await saveDocument(kind, name, outcome);
}

function save(kind: DocumentKind, name: string): Promise<void> {
  return saveDocument(kind, name, 'The run was not started');
}

async function saveWorkflow(name: string, seen: Set<string>): Promise<void> {
  if (seen.size === seen.add(name).size) return;
  await save('workflow', name);
  // The run itself says what is wrong with a file that cannot be read.
  const tasks = await WORKFLOWS.files.read(name).then(
    ({ content }) => content.tasks,
    () => [],
  );
  for (const task of tasks) {
    if (task.kind === 'workflow') await saveWorkflow(task.workflow, seen);
    if (task.kind === 'mapping')
      for (const mapping of [task.mapping, task.full?.mapping ?? ''])
        await save('mapping', mapping);
  }
}

/** Saves the edits of all that a run of a mapping or a workflow may read. */
export async function saveForRun(kind: 'mapping' | 'workflow', name: string): Promise<void> {
  for (const shelf of [FUNCTIONS, MAPPLETS, PARAMETERS])
    for (const one of shelf.documents.keys()) await save(shelf.kind, one);
  await (kind === 'mapping' ? save(kind, name) : saveWorkflow(name, new Set()));
}

export function forgetDocument(kind: DocumentKind, name: string): void {
  const { documents } = SHELVES[kind];
  documents.get(name)?.discard();
  documents.delete(name);
}

/** A field takes effect when it is left. */
export function finishTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement)) return;
  field.blur();
  field.focus();
}

window.addEventListener('beforeunload', (event) => {
  finishTyping();
  const kept = allDocuments().map((document) => document.keepDraft());
  if (kept.includes(false)) event.preventDefault();
});
