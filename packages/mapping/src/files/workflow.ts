import { z } from 'zod';
import { FORMAT_VERSION, fileHeader, itemNameSchema } from './names.ts';

export const workflowSchema = z.strictObject({
  ...fileHeader,
  description: z.string().optional(),
  tasks: z.array(z.strictObject({ mapping: itemNameSchema })),
});

export type Workflow = z.infer<typeof workflowSchema>;

export function workflowOf(mappings: readonly string[]): Workflow {
  return { formatVersion: FORMAT_VERSION, tasks: mappings.map((mapping) => ({ mapping })) };
}
