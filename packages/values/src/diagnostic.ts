/** A range of characters in an expression; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Place {
  readonly file?: string;
  readonly node?: string;
  readonly port?: string;
  /** The setting of the node, such as `condition`. */
  readonly field?: string;
  readonly span?: Span;
  /** The position of a bad row in its source, from 1. */
  readonly row?: number;
  readonly value?: string;
}

/** An edit that removes a problem. It applies to the node, port and field that the problem names. */
export type Fix = { readonly title: string } & (
  | { readonly kind: 'text'; readonly span: Span; readonly text: string }
  | { readonly kind: 'type'; readonly type: string }
  /** A setting that is null is removed. */
  | { readonly kind: 'settings'; readonly settings: Readonly<Record<string, unknown>> }
  | { readonly kind: 'removePorts'; readonly ports: readonly string[] }
  /** Links these ports of a source on to these targets. */
  | {
      readonly kind: 'carry';
      readonly source: string;
      readonly ports: readonly string[];
      readonly targets: readonly string[];
    }
  /** The links of the group move to its heir, if it has one. */
  | { readonly kind: 'removeGroup'; readonly heir?: string }
);

export interface Diagnostic extends Place {
  readonly code: string;
  /** A note is about tidiness, and says nothing against the result. */
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  readonly fixes?: readonly Fix[];
}

/** A failure that is explained to the user, and so is shown without a stack trace. */
export class RowloomError extends Error {
  readonly code: string;
  readonly place: Place;

  constructor(code: string, message: string, place: Place = {}) {
    super(message);
    this.code = code;
    this.place = place;
  }

  static from({ code, message, severity: _, ...place }: Diagnostic): RowloomError {
    return new RowloomError(code, message, place);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and the database drivers put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function toDiagnostic(error: unknown): Diagnostic {
  if (error instanceof RowloomError) {
    return { code: error.code, severity: 'error', message: error.message, ...error.place };
  }
  return { code: 'unexpected', severity: 'error', message: messageOf(error) };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

export function needsAttention(diagnostic: Diagnostic): boolean {
  return diagnostic.severity !== 'note';
}

/** The message, preceded by the node and port that it is about. */
export function describeDiagnostic({ node, port, row, message }: Diagnostic): string {
  // The message about a bad row names its node and port itself.
  if (node === undefined || row !== undefined) return message;
  return `${port === undefined ? node : `${node}.${port}`}: ${message}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
