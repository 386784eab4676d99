import type { Member } from '@rowloom/accounts';
import {
  type AuditEvent,
  FORBIDDEN,
  includesRole,
  type Role,
  roleWithArticle,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

export interface Caller extends Member {
  readonly via: AuditEvent['via'];
}

/** @param what such as `change a command` */
export function requireRole(caller: Member, role: Role, what = 'do this'): void {
  if (includesRole(caller.role, role)) return;
  const own = caller.token ? `the token ${caller.token} is that of` : 'you are';
  const message = `Only ${roleWithArticle(role)} may ${what}, and ${own} ${roleWithArticle(caller.role)}.`;
  throw new RowloomError(FORBIDDEN, message);
}
