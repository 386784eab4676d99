import type { ItemKind } from '../files/folders.ts';

export const EXPORT_LIMITS = {
  bytes: 128 * 2 ** 20,
  /** Of all the files of one import from a browser, which fit into one request. */
  droppedBytes: 23 * 2 ** 20,
  elements: 2_000_000,
  depth: 64,
} as const;

export const READINESS = ['ready', 'needs attention', 'blocked'] as const;

/** Something that an import leaves for a person to look at. */
export interface Finding {
  /** A node or a task. Empty for the whole file. */
  readonly place: string;
  /** One line, which is the same wherever this is found. */
  readonly reason: string;
  readonly detail?: string;
}

/** A finding is kept as a note on the canvas, or in the description of a workflow. Deleting it settles it. */
export function findingText({ place, reason, detail }: Finding): string {
  return `To check${place && ` at ${place}`}: ${reason}${detail ? `\n${detail.replace(/\s+/g, ' ')}` : ''}`;
}

export function findingsIn(text: string): Finding[] {
  return [...text.matchAll(/^To check(?: at (\S+))?: (.+)(?:\n(.+))?/gm)].map(
    ([, place = '', reason = '', detail]) => ({ place, reason, detail }),
  );
}

export interface MigrationReason extends Finding {
  readonly blocks: boolean;
}

export interface MigratedItem {
  readonly kind: ItemKind;
  readonly name: string;
  readonly status: (typeof READINESS)[number];
  readonly reasons: readonly MigrationReason[];
}

/** SQL with words that only some databases know. */
export interface TiedSql {
  readonly kind: ItemKind;
  readonly name: string;
  readonly place: string;
  readonly database: string;
  readonly words: readonly string[];
  readonly sql: string;
}

/** How far the files of a project are from running. */
export interface MigrationReport {
  readonly items: readonly MigratedItem[];
  /** Those that block the most mappings come first. */
  readonly reasons: readonly {
    readonly reason: string;
    readonly blocks: boolean;
    readonly mappings: readonly string[];
    /** The mapplets, workflows and functions. */
    readonly others: readonly string[];
  }[];
  readonly tiedSql: readonly TiedSql[];
  /** The connections that are yet to be filled in. */
  readonly placeholders: readonly { readonly name: string; readonly was: string }[];
}

/** Such as `3 ready, 2 need attention and 1 blocked`. */
export function readinessOf(items: readonly MigratedItem[]): string {
  const [ready, doubtful, blocked] = READINESS.map(
    (one) => items.filter(({ status }) => status === one).length,
  );
  return `${ready} ready, ${doubtful} ${doubtful === 1 ? 'needs' : 'need'} attention and ${blocked} blocked`;
}
