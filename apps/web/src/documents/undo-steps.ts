import { mergeFiles } from '@rowloom/mapping';

/** Each costs a merge, and people undo the last few. */
const MOST_REBASED = 50;

/** What another has done to a document. */
export interface Change<Content> {
  readonly before: Content;
  readonly after: Content;
}

/** The states to go back to, each with another's change in it. They end where that clashes. */
export function rebased<Content>(
  past: readonly Content[],
  { before, after }: Change<Content>,
): Content[] {
  const kept: Content[] = [];
  for (const mine of past.slice(-MOST_REBASED).reverse()) {
    const { content, clashes } = mergeFiles({ base: before, mine, theirs: after }, 'theirs');
    if (clashes.length > 0) break;
    kept.unshift(content);
  }
  return kept;
}

/** Where another's change replaces what was edited here, and the state that has those edits back. */
export function overwritten<Content>(
  [base]: readonly Content[],
  { before, after }: Change<Content>,
): { readonly places: readonly string[]; readonly restored: Content } | undefined {
  if (base === undefined) return undefined;
  const { content: restored, clashes: places } = mergeFiles(
    { base, mine: before, theirs: after },
    'mine',
  );
  return places.length > 0 ? { places, restored } : undefined;
}
