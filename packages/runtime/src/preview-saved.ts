import { didYouMean } from '@rowloom/expression';
import {
  analyse,
  type Graph,
  type GroupRef,
  groupKey,
  MAIN_GROUP,
  type Preview,
  previewableGroups,
} from '@rowloom/mapping';
import { isError, RowloomError } from '@rowloom/values';
import { findRunnable, validate } from './validate.ts';
import type { Workspace } from './workspace.ts';

/** Previews a saved mapping: one node or group or, if none is named, every target. */
export function previewSaved(
  workspace: Workspace,
  given: string,
  node: string | undefined,
  sample: number,
): Promise<Preview> {
  const name = mappingCalled(workspace, given);
  const mapping = workspace.project.read('mapping', name).content;
  const invalid = validate(workspace, { kind: 'mapping', name }).diagnostics.find(isError);
  if (invalid && node === undefined) throw RowloomError.from(invalid);
  const targets = mapping.nodes
    .filter(({ kind }) => kind === 'target')
    .map((one) => ({ node: one.name, group: MAIN_GROUP }));
  return workspace.preview({
    name,
    mapping,
    sample,
    groups: node === undefined ? targets : groupsCalled(mapping, node),
  });
}

/** A workflow of one mapping stands for that mapping. */
function mappingCalled(workspace: Workspace, name: string): string {
  if (workspace.project.has('mapping', name) || findRunnable(workspace, name).kind === 'mapping')
    return name;
  const mappings = workspace.project
    .read('workflow', name)
    .content.tasks.map((task) => task.mapping);
  if (mappings[0] !== undefined && mappings.length === 1) return mappings[0];
  throw new RowloomError(
    'not-a-mapping',
    `${name} is a workflow. Preview one of its mappings: ${mappings.join(', ')}.`,
  );
}

function groupsCalled(mapping: Graph, name: string): GroupRef[] {
  const all = [...analyse(mapping).nodes.values()].flatMap(previewableGroups);
  const groups = all.filter((group) => group.node === name || groupKey(group) === name);
  if (groups.length > 0) return groups;
  const keys = all.map(groupKey);
  const hint = didYouMean(name, keys) || ` It has ${keys.join(', ')}.`;
  throw new RowloomError(
    'unknown-node',
    `The mapping has no node ${name} with rows to show.${hint}`,
  );
}
