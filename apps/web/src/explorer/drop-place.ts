import type { ItemKind } from '@rowloom/mapping';
import type { DOMAttributes, DragEvent } from 'react';
import { client, notifyError, queryClient, trpc } from '../api.ts';
import { may } from '../team/rights.tsx';

export const refreshFolders = (): Promise<void> =>
  queryClient.invalidateQueries(trpc.explorer.folders.queryFilter());

/** Only the types of a drag can be read before the drop, so the kind is part of the type. */
export function dragTypeOf(kind: ItemKind): string {
  return `application/x-rowloom-${kind}`;
}

/** Lets an element take files of a kind into a folder. */
export function dropPlace(kind: ItemKind, path: string): DOMAttributes<HTMLElement> {
  const isTaken = ({ dataTransfer }: DragEvent): boolean =>
    may('designer') && dataTransfer.types.includes(dragTypeOf(kind));
  return {
    onDragOver(event) {
      if (!isTaken(event)) return;
      event.preventDefault();
      event.currentTarget.toggleAttribute('data-over', true);
    },
    onDragLeave: (event) => event.currentTarget.removeAttribute('data-over'),
    onDrop(event) {
      // The page lets a file from the desktop be dropped anywhere.
      if (!isTaken(event)) return;
      event.preventDefault();
      event.currentTarget.removeAttribute('data-over');
      const names = [event.dataTransfer.getData(dragTypeOf(kind))];
      client.explorer.putInFolder.mutate({ kind, names, path }).then(refreshFolders, notifyError);
    },
  };
}
