import { BIGINT } from '@rowloom/values';
import { z } from 'zod';
import { mainGroup, type NodeKind, nodeHeader } from './node-kind.ts';

export const NEXTVAL = 'NEXTVAL';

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
});

export type SequenceNode = z.infer<typeof sequenceSchema>;

export const sequence: NodeKind<SequenceNode> = {
  label: 'Sequence Generator',
  shortLabel: 'Sequence',
  summary: 'Numbers rows, from run to run',
  prefix: 'seq',
  role: 'generator',
  create: (name) => ({ kind: 'sequence', name, start: 1, increment: 1 }),
  inputGroups: () => [],
  resolve: () => ({ outputs: mainGroup([{ name: NEXTVAL, type: BIGINT }]) }),
};
