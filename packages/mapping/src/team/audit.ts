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
