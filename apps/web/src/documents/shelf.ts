import { notifications } from '@mantine/notifications';
import type { FileKind } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { skipToken, useQuery } from '@tanstack/react-query';
import { navigate } from 'wouter/use-browser-location';
import { client, type Outputs, problemOf, queryClient } from '../api.ts';
import { refuseUnless } from '../team/rights.tsx';
import { Document, type DocumentFile, type Draft, type Replaced, type Saved } from './document.ts';
import { Drafts } from './drafts.ts';

const CHECK_DISK_EVERY = 3000;
const PLACES_NAMED = 3;

export type DocumentKind = Exclude<FileKind, 'connection' | 'environment'>;

export type OtherUsers = Omit<
  Extract<Outputs['project']['watch'], { revision: string }>,
  'revision'
>;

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

  /** Opens a file that is gone from the edits that this browser has kept of it, if any. */
  recover(name: string): void {
    const draft = this.documents.has(name) ? undefined : this.#draftsOf(name).take();
    if (draft) this.open(name, draft.base);
  }

  /** Unsaved edits go with a file to its new name, and are merged there. */
  follow(name: string, movedTo: string): void {
    this.documents.get(name)?.keepDraft();
    const draft = this.#draftsOf(name).take();
    this.documents.get(name)?.discard();
    this.#draftsOf(name).drop();
    this.documents.delete(name);
    if (!draft) return;
    this.documents.delete(movedTo);
    this.#draftsOf(movedTo).keep(draft);
  }

  #draftsOf(name: string): Drafts<Draft<Content>> {
    return new Drafts(this.#fileOf(name).key);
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
        const who = queryClient.getQueryData<OtherUsers>(otherUsersKey(kind, name))?.savedBy;
        const by = who ? `by ${who}` : 'outside this tab';
        const message = `${name} was changed ${by}, where you had edited it: ${listPlaces(places)}. Undo brings yours back.`;
        notifications.show({ color: 'yellow', message, autoClose: false });
      },
    };
  }
}

function otherUsersKey(kind: DocumentKind, name: string): readonly string[] {
  return ['other users', kind, name];
}

/** Who else has a file open, as `useDocument` last heard. */
export function useOtherUsers(kind: DocumentKind, name: string): OtherUsers {
  const { data } = useQuery<OtherUsers>({
    queryKey: otherUsersKey(kind, name),
    queryFn: skipToken,
  });
  return data ?? { others: [] };
}

export interface Opened<Content> {
  readonly document?: Document<Content>;
  /** Why the file cannot be read at present. */
  readonly error: unknown;
}

/** Returns the file's revision. If somebody has renamed it, the page goes after it. */
async function watch<Content>(shelf: Shelf<Content>, name: string): Promise<string> {
  const { kind } = shelf;
  const news = await client.project.watch.query({ kind, name }).catch((error) => {
    if (problemOf(error).code === 'not-found') shelf.recover(name);
    throw error;
  });
  if ('revision' in news) {
    queryClient.setQueryData(otherUsersKey(kind, name), {
      others: news.others,
      savedBy: news.savedBy,
    });
    return news.revision;
  }
  const message = `${news.movedBy} has renamed ${name} to ${news.movedTo}.`;
  shelf.follow(name, news.movedTo);
  if (location.pathname === `/${kind}s/${encodeURIComponent(name)}`) {
    notifications.show({ id: message, message, autoClose: 8000 });
    navigate(`/${kind}s/${encodeURIComponent(news.movedTo)}${location.search}`, { replace: true });
  }
  throw new RowloomError('not-found', message);
}

async function follow<Content>(
  shelf: Shelf<Content>,
  name: string,
  signal: AbortSignal,
): Promise<Document<Content>> {
  const [known, askedAt] = [shelf.documents.get(name), Date.now()];
  if ((await watch(shelf, name)) === known?.revision) return known;
  const saved = await shelf.files.read(name);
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
