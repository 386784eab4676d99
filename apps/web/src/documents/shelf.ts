import { notifications } from '@mantine/notifications';
import type { FileKind } from '@rowloom/mapping';
import { skipToken, useQuery } from '@tanstack/react-query';
import { client, type Outputs, queryClient } from '../api.ts';
import { refuseUnless } from '../team/rights.tsx';
import { Document, type DocumentFile, type Replaced, type Saved } from './document.ts';

const CHECK_DISK_EVERY = 3000;
const PLACES_NAMED = 3;

export type DocumentKind = Exclude<FileKind, 'connection' | 'environment'>;

export type Company = Omit<Outputs['project']['watch'], 'revision'>;

export interface Files<Content> {
  read(name: string): Promise<Saved<Content>>;
  save(name: string, content: Content, replaced: Replaced): Promise<string>;
  /** Tells the user if an edit takes more than a designer. */
  allows?(before: Content, after: Content): boolean;
}

export function listPlaces(places: readonly string[]): string {
  const more = places.length - PLACES_NAMED;
  return places.slice(0, PLACES_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The documents of one kind that have been opened. They keep their undo history from page to page. */
export class Shelf<Content> {
  readonly kind: DocumentKind;
  readonly documents = new Map<string, Document<Content>>();
  readonly files: Files<Content>;

  constructor(kind: DocumentKind, files: Files<Content>) {
    this.kind = kind;
    this.files = files;
  }

  open(name: string, saved: Saved<Content>): Document<Content> {
    const document = this.documents.get(name) ?? new Document(this.#fileOf(name), saved);
    this.documents.set(name, document);
    return document;
  }

  #fileOf(name: string): DocumentFile<Content> {
    const { kind, files } = this;
    return {
      key: `${kind} ${name}`,
      read: () => files.read(name),
      save: (content, replaced) => files.save(name, content, replaced),
      allows: (before, after) =>
        refuseUnless('designer', 'edit') && (files.allows?.(before, after) ?? true),
      onOverwritten(places) {
        const who = queryClient.getQueryData<Company>(companyKey(kind, name))?.savedBy;
        const by = who ? `by ${who}` : 'outside this tab';
        const message = `${name} was changed ${by}, where you had edited it: ${listPlaces(places)}. Undo brings yours back.`;
        notifications.show({ color: 'yellow', message, autoClose: false });
      },
    };
  }
}

function companyKey(kind: DocumentKind, name: string): readonly string[] {
  return ['company', kind, name];
}

/** Who else has a file open, as `useDocument` last heard. */
export function useCompany(kind: DocumentKind, name: string): Company {
  const { data } = useQuery<Company>({ queryKey: companyKey(kind, name), queryFn: skipToken });
  return data ?? { others: [] };
}

export interface Opened<Content> {
  readonly document?: Document<Content>;
  /** Why the file cannot be read at present. */
  readonly error: unknown;
}

async function follow<Content>(
  shelf: Shelf<Content>,
  name: string,
  signal: AbortSignal,
): Promise<Document<Content>> {
  const [{ kind, files }, askedAt] = [shelf, Date.now()];
  const known = shelf.documents.get(name);
  const watching = client.project.watch.query({ kind, name }).then(({ revision, ...company }) => {
    queryClient.setQueryData(companyKey(kind, name), company);
    return revision;
  });
  if (known && (await watching) === known.revision) return known;
  const [saved] = await Promise.all([files.read(name), watching]);
  signal.throwIfAborted();
  known?.offer(saved, askedAt);
  return shelf.open(name, saved);
}

/** Its value stays the same document, since a new one would draw the whole page again at each look at the disk. */
export function useDocument<Content>(shelf: Shelf<Content>, name: string): Opened<Content> {
  const { data, error } = useQuery({
    queryKey: ['file', shelf.kind, name],
    queryFn: ({ signal }) => follow(shelf, name, signal),
    refetchInterval: CHECK_DISK_EVERY,
    gcTime: 0,
  });
  return { document: data ?? shelf.documents.get(name), error };
}
