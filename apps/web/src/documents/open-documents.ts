import type { Mapping, Workflow } from '@rowloom/mapping';
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { client } from '../api.ts';
import { Document, type Save, type Saved } from './document.ts';

const CHECK_DISK_EVERY = 3000;

/** The documents of one kind that have been opened. They keep their undo history from page to page. */
export class Shelf<Content> {
  readonly kind: 'mapping' | 'workflow';
  readonly documents = new Map<string, Document<Content>>();
  readonly read: (name: string) => Promise<Saved<Content>>;
  readonly #saverOf: (name: string) => Save<Content>;

  constructor(
    kind: 'mapping' | 'workflow',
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

function allDocuments(): (Document<Mapping> | Document<Workflow>)[] {
  return [...MAPPINGS.documents.values(), ...WORKFLOWS.documents.values()];
}

/** Saves the edits of what a run reads: a mapping, or a workflow and its mappings. */
export async function saveForRun(kind: 'mapping' | 'workflow', name: string): Promise<void> {
  const { documents } = kind === 'mapping' ? MAPPINGS : WORKFLOWS;
  if ((await documents.get(name)?.flush()) === false) {
    throw new Error(
      `The run was not started, because your edits of ${name} are not saved. Open it to see why.`,
    );
  }
  if (kind === 'mapping') return;
  for (const { mapping } of (await WORKFLOWS.read(name)).content.tasks)
    await saveForRun('mapping', mapping);
}

export function forgetDocument(kind: 'mapping' | 'workflow', name: string): void {
  const { documents } = kind === 'mapping' ? MAPPINGS : WORKFLOWS;
  documents.get(name)?.discard();
  documents.delete(name);
}

window.addEventListener('beforeunload', (event) => {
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
    queryFn: async () => ({ askedAt: Date.now(), saved: await shelf.read(name) }),
    refetchInterval: CHECK_DISK_EVERY,
    gcTime: 0,
  });
  const document = data ? shelf.open(name, data.saved) : shelf.documents.get(name);
  useEffect(() => data && document?.offer(data.saved, data.askedAt), [data, document]);
  return { document, error };
}
