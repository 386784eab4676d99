import { notifications } from '@mantine/notifications';
import { includesRole, type Role, roleWithArticle } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { type Outputs, queryClient, trpc } from '../api.ts';
import { useOverview } from '../shell/overview.ts';

// The server decides. These only keep from people what it would refuse.

export function me(): Outputs['project']['overview']['me'] | undefined {
  return queryClient.getQueryData(trpc.project.overview.queryKey())?.me;
}

export function may(role: Role): boolean {
  return includesRole(me()?.role ?? 'viewer', role);
}

export function useMay(role: Role): boolean {
  return includesRole(useOverview().me.role, role);
}

/** Returns whether the user has a role, and says so if not. */
export function refuseUnless(role: Role, what: string): boolean {
  if (may(role)) return true;
  notifications.show({
    id: 'forbidden',
    color: 'yellow',
    message: `Only ${roleWithArticle(role)} may ${what}.`,
  });
  return false;
}

export function OnlyFor({ least, children }: { least: Role; children: ReactNode }): ReactNode {
  return useMay(least) ? children : null;
}
