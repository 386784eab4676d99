import { notifications } from '@mantine/notifications';
import type {
  FileKind,
  FunctionFile,
  Mapping,
  MappingTest,
  ParameterSet,
  Workflow,
} from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import { client, queryClient, trpc } from '../api.ts';
import { Document, type Save, type Saved } from './document.ts';

const CHECK_DISK_EVERY = 3000;

export type DocumentKind = Exclude<FileKind, 'connection' | 'environment'>;

/** The documents of one kind that have been opened. They keep their undo history from page to page. */
export class Shelf<Content> {
  readonly kind: DocumentKind;
  readonly documents = new Map<string, Document<Content>>();
  readonly read: (name: string) => Promise<Saved<Content>>;
  readonly #saverOf: (name: string) => Save<Content>;

  constructor(
    kind: DocumentKind,
    read: (name: string) => Promise<Saved<Content>>,
    saverOf: (name: string) => Save<Content>,
  ) {
    this.kind = kind;
    this.read = read;
    this.#saverOf = saverOf;
  }

  open(name: string, saved: Saved<Content>): Document<Content> {
    const document =
      this.documents.get(name) ?? new Document(`${this.kind} ${name}`, saved, this.#saverOf(name));
    this.documents.set(name, document);
    return document;
  }
}

export const MAPPINGS = new Shelf<Mapping>(
  'mapping',
  (name) => client.mappings.get.query({ name }),
  (name) => (content, revision) => client.mappings.save.mutate({ name, content, revision }),
);

export const WORKFLOWS = new Shelf<Workflow>(
  'workflow',
  (name) => client.workflows.get.query({ name }),
  (name) => (content, revision) => client.workflows.save.mutate({ name, content, revision }),
);

/** Mappings are checked against what the overview brings of these files. */
function inOverview<Content>(
  kind: 'function' | 'mapplet' | 'parameter',
): (name: string) => Save<Content> {
  return (name) => async (content, revision) => {
    const saved = await client[`${kind}s`].save.mutate({ name, content, revision });
    void queryClient.invalidateQueries(trpc.project.overview.queryFilter());
    return saved;
  };
}

export const FUNCTIONS = new Shelf<FunctionFile>(
  'function',
  (name) => client.functions.get.query({ name }),
  inOverview('function'),
);

export const MAPPLETS = new Shelf<Mapping>(
  'mapplet',
  (name) => client.mapplets.get.query({ name }),
  inOverview('mapplet'),
);

export const PARAMETERS = new Shelf<ParameterSet>(
  'parameter',
  (name) => client.parameters.get.query({ name }),
  inOverview('parameter'),
);

export const TESTS = new Shelf<MappingTest>(
  'test',
  (name) => client.tests.get.query({ name }),
  (name) => async (content, from) => {
    const revision = await client.tests.save.mutate({ name, content, revision: from });
    const queryKey = trpc.tests.get.queryKey({ name });
    // A read that is under way may bring what the file held before.
    await queryClient.cancelQueries({ queryKey }, { revert: false });
    queryClient.setQueryData(queryKey, { content, revision });
    return revision;
  },
);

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
  const tasks = await WORKFLOWS.read(name).then(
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

export interface Opened<Content> {
  readonly document?: Document<Content>;
  /** Why the file cannot be read at present. */
  readonly error: unknown;
}

export function useDocument<Content>(shelf: Shelf<Content>, name: string): Opened<Content> {
  const { data, error } = useQuery({
    queryKey: ['file', shelf.kind, name],
    async queryFn({ signal }) {
      const [askedAt, saved] = [Date.now(), await shelf.read(name)];
      signal.throwIfAborted();
      if (shelf.documents.get(name)?.offer(saved, askedAt))
        notifications.show({
          message: `${name} was changed outside this tab. Your edits before that can no longer be undone.`,
        });
      // A new value would draw the whole page again, each time that the disk is checked.
      return shelf.open(name, saved);
    },
    refetchInterval: CHECK_DISK_EVERY,
    gcTime: 0,
  });
  return { document: data ?? shelf.documents.get(name), error };
}
