import { notifications } from '@mantine/notifications';
import { useEffect } from 'react';
import { useSearch } from 'wouter';
import type { StoreApi } from 'zustand';
import { queryClient, trpc } from '../api.ts';
import { copyText } from './clipboard.ts';

/** A new tab starts in the server's environment, unless its address names one. */
export function pathIn(environment: string | undefined, path: string): string {
  if (!environment) return path;
  return `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams({ env: environment })}`;
}

export function copyLink(path: string): void {
  const environment = queryClient.getQueryData(trpc.project.overview.queryKey())?.scope.environment;
  const link = new URL(pathIn(environment, path), location.origin);
  copyText(link.href, 'The link is copied.');
}

export function reportMissing(file: string, part: string): void {
  const message = `${file} has no ${part}. It may have been renamed or deleted: look for it on the canvas.`;
  notifications.show({ color: 'yellow', message, autoClose: 8000 });
}

/** How a view is written in the query of an address. */
export interface Addressing<View> {
  readonly view: StoreApi<View>;
  partsOf(view: View): Record<string, string | undefined>;
  show(query: URLSearchParams): void;
}

function textOf(parts: Record<string, string | undefined>): string {
  const given = Object.entries(parts).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return new URLSearchParams(given).toString();
}

/** Keeps a view and the address in step, with no new entry in the browser's history. */
export function useAddress<View>(addressing: Addressing<View>): void {
  const search = useSearch();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `search` is decoded, so it only tells of a change
  useEffect(() => {
    const query = new URLSearchParams(location.search);
    if (query.toString() !== textOf(addressing.partsOf(addressing.view.getState())))
      addressing.show(query);
  }, [addressing, search]);
  useEffect(() => {
    const { pathname } = location;
    return addressing.view.subscribe((view) => {
      const query = textOf(addressing.partsOf(view));
      if (location.pathname === pathname && query !== location.search.slice(1))
        history.replaceState(null, '', query ? `${pathname}?${query}` : pathname);
    });
  }, [addressing]);
}
