import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { procedureLabel, proceduresOf } from '../nodes/procedure.ts';
import { SCRIPT_LABELS, SCRIPT_TIMES } from '../nodes/scripts.ts';
import { hasOverride } from '../nodes/update-override.ts';
import { type Load, nodeScriptsOf } from '../tasks/load.ts';

/** A part of a load that needs its own database. */
export interface Untestable {
  /** What a test's `skip` calls it. */
  readonly name: string;
  readonly what: string;
}

/** The stand-in for a database is SQLite, so an override that was written for SQLite does run. */
export function untestableIn({ variant }: Load, analysis: Analysis): Untestable[] {
  const overriding = targetsOf(analysis).filter(
    (node) => hasOverride(node) && analysis.nodes.get(node.name)?.connection?.kind !== 'sqlite',
  );
  return [
    ...proceduresOf(analysis).map((node) => ({
      name: node.name,
      what: `the procedure ${procedureLabel(node)}`,
    })),
    ...overriding.map(({ name }) => ({ name, what: `the update override of ${name}` })),
    ...SCRIPT_TIMES.flatMap((name) => {
      const owners = [
        ...(variant?.[name]?.some(({ sql }) => sql.trim() !== '') ? ['the task'] : []),
        ...nodeScriptsOf(analysis, name).map(({ node }) => node),
      ];
      return owners.length > 0
        ? { name, what: `the ${SCRIPT_LABELS[name]} of ${owners.join(' and ')}` }
        : [];
    }),
  ];
}
