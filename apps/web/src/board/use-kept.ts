import { useMemo, useRef } from 'react';
import { shallow } from 'zustand/shallow';

/** Keeps the object of each item that is the same as before, since React Flow redraws by identity. */
export function useKept<Item extends { readonly id: string }>(items: readonly Item[]): Item[] {
  const known = useRef(new Map<string, Item>());
  return useMemo(() => {
    const kept = items.map((item) => {
      const before = known.current.get(item.id);
      return before && shallow(before, item) ? before : item;
    });
    known.current = new Map(kept.map((item) => [item.id, item]));
    return kept;
  }, [items]);
}
