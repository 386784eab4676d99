import { BIGINT } from '@rowloom/values';
import { z } from 'zod';
import type { Analysis } from '../analysis/resolved.ts';
import { mainGroup, type NodeKind, nodeHeader } from './node-kind.ts';

export const NEXTVAL = 'NEXTVAL';
export const CURRVAL = 'CURRVAL';

export const sequenceSchema = z.strictObject({
  kind: z.literal('sequence'),
  ...nodeHeader,
  start: z.number().int(),
  increment: z
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1),
  /** Each run begins at the start again, and not where the last one ended. */
  reset: z.boolean().optional(),
  /** Sequences with the same name here, in any mappings, draw from one counter. */
  shared: z.string().min(1).optional(),
  /** Its greatest value. A run that needs more fails, unless it cycles. */
  end: z.number().int().optional(),
  /** The value that follows the end. */
  cycleTo: z.number().int().optional(),
  /** It also has the port CURRVAL, which is NEXTVAL plus the increment. */
  currval: z.boolean().optional(),
});

export type SequenceNode = z.infer<typeof sequenceSchema>;

export const SEQUENCE_STATE = 'sequence/';

/** What the next value of a sequence is saved as. */
export function sequenceStateName(
  mapping: string,
  { name, shared }: Pick<SequenceNode, 'name' | 'shared'>,
): string {
  return shared === undefined
    ? `${SEQUENCE_STATE}${mapping}/${name}`
    : `${SEQUENCE_STATE}/${shared}`;
}

export function sharedSequencesOf({
  nodes,
}: Pick<Analysis, 'nodes'>): (SequenceNode & { shared: string })[] {
  return [...nodes.values()].flatMap(({ bound }) =>
    bound.kind === 'sequence' && bound.shared !== undefined
      ? { ...bound, shared: bound.shared }
      : [],
  );
}

export const sequence: NodeKind<SequenceNode> = {
  label: 'Sequence Generator',
  shortLabel: 'Sequence',
  summary: 'Numbers rows, from run to run',
  prefix: 'seq',
  role: 'generator',
  create: (name) => ({ kind: 'sequence', name, start: 1, increment: 1 }),
  inputGroups: () => [],
  resolve({ start, end, cycleTo, currval, shared, reset }, scope) {
    if (shared !== undefined && reset)
      scope.error('bad-sequence', 'A shared sequence cannot start again in each run.', {
        field: 'reset',
      });
    if (end === undefined && cycleTo !== undefined)
      scope.error('bad-sequence', 'A sequence that cycles needs an end.', { field: 'end' });
    if (end !== undefined && end < (cycleTo ?? start))
      scope.error('bad-sequence', 'Its end is before its start.', { field: 'end' });
    const names = currval ? [NEXTVAL, CURRVAL] : [NEXTVAL];
    return { outputs: mainGroup(names.map((name) => ({ name, type: BIGINT }))) };
  },
};
