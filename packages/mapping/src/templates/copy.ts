import type { Mapping } from '../files/mapping.ts';
import { LoadDraft } from './load-draft.ts';
import type { TemplateRequest } from './request.ts';

export function copyTemplate(request: TemplateRequest): Mapping {
  const draft = new LoadDraft(request);
  const target = draft.addTarget(request.target.table, 1, 1);
  target.truncate = true;
  draft.fill(draft.source.name, target, draft.pairs);
  draft.mapping.description = `Replaces the rows of ${request.target.table} with those of ${request.source.table}.`;
  return draft.mapping;
}
