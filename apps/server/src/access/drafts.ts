import { type Graph, includesRole } from '@rowloom/mapping';
import type { Workspace } from '@rowloom/runtime';
import type { Caller } from './caller.ts';

/** A draft can send any SQL to any connection. So those who may not edit get the saved file, whatever they send. */
export function allowed<Draft extends { readonly name: string; readonly mapping: Graph }>(
  { caller, workspace }: { readonly caller: Caller; readonly workspace: Workspace },
  kind: 'mapping' | 'mapplet',
  draft: Draft,
): Draft {
  if (includesRole(caller.role, 'designer')) return draft;
  return { ...draft, mapping: workspace.project.view(kind, draft.name).content };
}
