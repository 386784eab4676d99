/** Something that somebody did, or was kept from doing. */
export interface AuditEvent {
  readonly user: string;
  readonly via: 'designer' | 'API' | 'command line' | 'schedule';
  /** Such as `changed` or `ran`. */
  readonly action: string;
  /** Such as `mapping orders`. */
  readonly subject: string;
  readonly detail?: string;
  readonly environment?: string;
  readonly runId?: string;
  readonly isRefused?: boolean;
}

export type AuditAction = Omit<AuditEvent, 'user' | 'via' | 'isRefused'>;

export interface AuditEntry extends AuditEvent {
  readonly position: number;
  readonly at: string;
  /** The same event, done again and again, is one entry. */
  readonly times: number;
  readonly lastAt: string;
}

/** What a run was asked for, such as `full; parameters DAY, REGION`. Values are left to the run's report. */
export function describeChoices(choices: object): string | undefined {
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

export function describeAuditEntry({
  action,
  subject,
  detail,
  isRefused,
  times,
}: AuditEntry): string {
  const notes = [detail ?? [], times > 1 ? `${times} times` : []].flat().join('; ');
  return `${isRefused ? 'refused: ' : ''}${action} ${subject}${notes && ` (${notes})`}`;
}

/** @param value NULL clears it */
export function savedValueAction(
  name: string | undefined,
  value: string | null | undefined,
): AuditAction {
  const subject = `saved value ${name}`;
  return value === null
    ? { action: 'reset', subject }
    : { action: 'set', subject, detail: `to ${value}` };
}
