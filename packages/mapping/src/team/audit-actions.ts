import type { AuditAction } from './audit.ts';

/** What an entry is made from. Any may be absent, since a request can be refused before it is checked. */
export interface AuditFacts {
  readonly kind?: string;
  readonly name?: string;
  readonly names?: readonly string[];
  readonly from?: string;
  readonly to?: string;
  /** That of a folder. */
  readonly path?: string;
  readonly connection?: string;
  readonly table?: string;
  readonly environment?: string;
  readonly role?: string;
  /** The owner of a token. */
  readonly user?: string;
  /** A saved value. NULL clears it. */
  readonly value?: string | null;
  readonly runId?: string;
  readonly choices?: object;
  readonly force?: boolean;
}

export type DescribeAction = (facts: AuditFacts) => AuditAction;

function subjectOf(kind: string | undefined, name: string | undefined): string {
  if (!name) return kind ? `an unnamed ${kind}` : 'something unnamed';
  return kind ? `${kind} ${name}` : name;
}

function placeOf(connection: string | undefined, name: string | undefined): string | undefined {
  return connection && name ? `${connection}:${name}` : name;
}

/** What a run was asked for, such as `full; parameters DAY, REGION`. Values are left to the run's report. */
function describeChoices(choices: object): string | undefined {
  const given = Object.entries(choices).filter(
    ([, value]) => value !== undefined && value !== false,
  );
  const words = given.flatMap(([name, value]) => {
    if (value === true) return name;
    if (!(value instanceof Object)) return `${name} ${value}`;
    const parts = Object.keys(value);
    return parts.length === 0 ? [] : `${name} ${parts.join(', ')}`;
  });
  return words.join('; ') || undefined;
}

function named(action: string): DescribeAction {
  return ({ kind, name, role, user, environment }) => ({
    action,
    subject: subjectOf(kind, name),
    detail: [role, user && `of ${user}`].filter(Boolean).join(', ') || undefined,
    ...(environment !== undefined && { environment }),
  });
}

function movedTo(action: string): DescribeAction {
  return ({ kind, from, to }) => ({
    action,
    subject: subjectOf(kind, from),
    detail: to === undefined ? undefined : `to ${to || 'the top'}`,
  });
}

function ofRun(action: string): DescribeAction {
  return ({ kind, name, runId, choices, force }) => ({
    action,
    subject: name === undefined && runId ? `run ${runId}` : subjectOf(kind, name),
    detail: describeChoices({ ...choices, force }),
    runId,
  });
}

/** The words of the audit log, which are the same for the server and the command line. */
export const AUDITED = {
  created: named('created'),
  changed: named('changed'),
  replaced: named('replaced'),
  deleted: named('deleted'),
  restored: named('restored'),
  refreshed: named('refreshed'),
  fixed: named('fixed'),
  tested: named('tested'),
  updated: named('updated'),
  updatedTests: named('updated the tests of'),
  shared: named('shared'),
  protected: named('protected'),
  unprotected: named('unprotected'),
  changedRole: named('changed the role of'),
  setPassword: named('set the password of'),
  revoked: named('revoked'),

  renamed: movedTo('renamed'),
  moved: movedTo('moved'),
  copied: movedTo('copied'),

  ran: ofRun('ran'),
  planned: ofRun('planned'),
  appliedPlan: ofRun('applied a plan of'),
  restarted: ofRun('restarted'),
  cancelled: ofRun('cancelled'),
  undid: ofRun('undid'),

  filed: ({ kind, names = [], path }) =>
    names.length === 0
      ? { action: 'created', subject: subjectOf('folder', path) }
      : {
          action: 'filed',
          subject: subjectOf(kind, names.join(', ')),
          detail: path ? `in ${path}` : undefined,
        },
  imported: ({ names = [] }) => ({
    action: 'imported',
    subject: subjectOf(undefined, names.join(', ')),
  }),
  uploaded: ({ connection, name }) => ({
    action: 'uploaded',
    subject: subjectOf('file', placeOf(connection, name)),
  }),
  addedColumns: ({ connection, table }) => ({
    action: 'added columns to',
    subject: subjectOf('table', placeOf(connection, table)),
  }),
  setValue: ({ name, value, force }) => ({
    action: value === null ? 'reset' : 'set',
    subject: subjectOf('saved value', name),
    detail: describeChoices({ to: value ?? undefined, force }),
  }),
} satisfies Record<string, DescribeAction>;
