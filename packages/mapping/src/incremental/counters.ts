import { downstreamOf, isLinkedOutput } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import { MAIN_GROUP } from '../links.ts';
import { generatedKeyPort, type NormalizerNode } from '../nodes/normalizer.ts';
import { sequenceStateName } from '../nodes/sequence.ts';
import { type Load, savedNameOf } from '../tasks/load.ts';

/** The next value of a sequence, or of the key that a Normalizer generates. */
export interface Counter {
  /** Its name in the state. */
  readonly name: string;
  readonly label: string;
  /** Absent if it is shared. */
  readonly mapping?: string;
  /** It is shared or leads to a file, so that no one database can keep it. */
  readonly isInProject: boolean;
}

function leadsToFile(node: string, analysis: Analysis): boolean {
  return [...downstreamOf(analysis, { node })].some((name) => {
    const { bound, connection } = analysis.nodes.get(name) ?? {};
    return bound?.kind === 'target' && connection?.kind === 'file';
  });
}

function givesKeys({ name: node, fields: [first] }: NormalizerNode, analysis: Analysis): boolean {
  const port = generatedKeyPort(first?.name ?? '');
  return isLinkedOutput(analysis, { node, group: MAIN_GROUP, port });
}

/** Those that go on from run to run. */
export function countersOf(load: Load, analysis: Analysis): Counter[] {
  const mapping = savedNameOf(load);
  return [...analysis.nodes.values()].flatMap(({ bound }) => {
    if ((bound.kind !== 'sequence' && bound.kind !== 'normalizer') || bound.reset) return [];
    if (bound.kind === 'normalizer' && !givesKeys(bound, analysis)) return [];
    const shared = bound.kind === 'sequence' ? bound.shared : undefined;
    return {
      name: sequenceStateName(mapping, { name: bound.name, shared }),
      label: shared ?? bound.name,
      mapping: shared === undefined ? mapping : undefined,
      isInProject: shared !== undefined || leadsToFile(bound.name, analysis),
    };
  });
}
