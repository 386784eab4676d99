import { z } from 'zod';
import { parameterList, parameterSchema } from '../parameters/declaration.ts';
import { type MappingTask, noticeSchema, taskSchema } from '../tasks/task.ts';
import { environmentNameSchema } from './environment.ts';
import { layoutSchema } from './mapping.ts';
import { FORMAT_VERSION, fileHeader, freeName, savedAsSchema, timeZoneSchema } from './names.ts';

const MAX_TASKS = 5000;
export const DEFAULT_CONCURRENCY = 4;
export const MAX_CONCURRENCY = 32;

/** The tasks of either are ordered by the tables that they read and write. A plan takes in those of its subject areas. */
const WORKFLOW_ROLES = ['subjectArea', 'executionPlan'] as const;

export const scheduleSchema = z.strictObject({
  cron: z.string().max(200),
  timeZone: timeZoneSchema,
  /** Drops the times that pass while no server runs or the last run goes on. Otherwise one run makes up for them. */
  skipMissed: z.boolean().optional(),
  paused: z.boolean().optional(),
  /** Where it runs. The first environment, when absent. */
  environments: z.array(environmentNameSchema).min(1).optional(),
});

const taskLinkSchema = z.strictObject({
  from: z.string(),
  to: z.string(),
  condition: z.string().optional(),
});

export const workflowSchema = z.strictObject({
  ...fileHeader,
  savedAs: savedAsSchema,
  description: z.string().optional(),
  role: z.enum(WORKFLOW_ROLES).optional(),
  /** Its tasks may assign to any of them. What a persistent one holds after a successful run is saved. */
  parameters: parameterList(parameterSchema.extend({ persistent: z.boolean().optional() })),
  /** A PowerCenter parameter file, from the project's folder. */
  parameterFile: z.string().optional(),
  /** The tasks that run at once. */
  concurrency: z.number().int().min(1).max(MAX_CONCURRENCY).optional(),
  schedule: scheduleSchema.optional(),
  onFailure: noticeSchema.optional(),
  tasks: z.array(taskSchema).max(MAX_TASKS, `A workflow has at most ${MAX_TASKS} tasks`),
  links: z
    .array(taskLinkSchema)
    .max(MAX_TASKS * 10)
    .default([]),
  layout: layoutSchema,
});

export type Workflow = z.infer<typeof workflowSchema>;
export type TaskLink = z.infer<typeof taskLinkSchema>;
export type Schedule = z.infer<typeof scheduleSchema>;

/** Runs some mappings one after another or, if it has a role, in the order of their tables. */
export function workflowOf(mappings: readonly string[], role?: Workflow['role']): Workflow {
  const tasks: MappingTask[] = [];
  for (const mapping of mappings)
    tasks.push({
      kind: 'mapping',
      name: freeName(
        mapping,
        tasks.map(({ name }) => name),
      ),
      mapping,
    });
  const links = tasks
    .slice(1)
    .map(({ name }, index) => ({ from: tasks[index]?.name ?? '', to: name }));
  return { formatVersion: FORMAT_VERSION, role, tasks, links: role ? [] : links, layout: {} };
}
