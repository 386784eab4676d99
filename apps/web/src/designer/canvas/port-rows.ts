import { MAIN_GROUP, type PortRef, type ResolvedNode } from '@rowloom/mapping';
import { formatType } from '@rowloom/values';
import type { Selection } from '../editor.ts';

/** A line of an expanded node. A port that passes through has both ends on one. */
export interface PortRow {
  readonly label: string;
  readonly type: string;
  readonly in?: PortRef;
  readonly out?: PortRef;
}

export function portRowsOf({ node, inputs, outputs }: ResolvedNode): PortRow[] {
  const rows = new Map<string, PortRow>();
  for (const [side, groups] of [
    ['in', inputs],
    ['out', outputs],
  ] as const)
    for (const { name: group, ports } of groups)
      for (const { name: port, type } of ports) {
        const label = group === MAIN_GROUP ? port : `${group}.${port}`;
        rows.set(label, {
          ...rows.get(label),
          label,
          type: type ? formatType(type) : '?',
          [side]: { node: node.name, group, port },
        });
      }
  return [...rows.values()];
}

/** A port that passes through is selected as an output. */
export function selectionOf(node: string, { in: input, out }: PortRow): Selection {
  const end = out ?? input;
  return {
    nodes: [node],
    group: out?.group || undefined,
    port: end && { ...end, side: out ? 'out' : 'in' },
  };
}
