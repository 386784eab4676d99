import { create } from 'zustand';

/** The connections whose tables the sidebar shows. It stays the same from page to page. */
export const useExpanded = create<{ names: readonly string[] }>(() => ({ names: [] }));

export function expandConnection(name: string, expanded: boolean): void {
  useExpanded.setState(({ names }) => ({
    names: [...names.filter((one) => one !== name), ...(expanded ? [name] : [])],
  }));
}
