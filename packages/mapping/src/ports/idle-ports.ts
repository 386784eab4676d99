import { isLinkedOutput } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import type { GroupRef } from '../links.ts';
import { unusedPortsOf } from '../lints/unused-ports.ts';

/** The outputs of a group that are linked to nothing, but for those that the node itself works with. */
export function idlePorts(analysis: Analysis, from: GroupRef): string[] {
  const resolved = analysis.nodes.get(from.node);
  const group = resolved?.outputs.find(({ name }) => name === from.group);
  if (!resolved || !group) return [];
  const names = group.ports.map(({ name }) => name);
  if (resolved.node.kind === 'source')
    return names.filter((port) => !isLinkedOutput(analysis, { ...from, port }));
  const unused = new Set(unusedPortsOf(resolved, analysis));
  return names.filter((name) => unused.has(name));
}
