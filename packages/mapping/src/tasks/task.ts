import { z } from 'zod';
import { nameSchema } from '../files/names.ts';
import { nodeHeader } from '../nodes/node-kind.ts';
import { WRITE_FLAGS } from '../nodes/target.ts';
import { parameterNameSchema, valuesSchema } from '../parameters/declaration.ts';
import { ENGINE_CHOICES } from '../reports/engines.ts';

export const MOST_SECONDS = 7 * 86_400;
export const RETRY_DELAY_SECONDS = 10;
export const MOST_RETRIES = 100;
export const MOST_ERRORS = 1_000_000_000;
export const errorLimitSchema = z.number().int().min(0).max(MOST_ERRORS);
const seconds = z.number().min(0).max(MOST_SECONDS);

/** An e-mail or a call of a webhook, as its connection decides. Its texts may mention parameters. */
export const noticeSchema = z.strictObject({
  connection: z.string(),
  /** For e-mail: addresses, with commas between them. */
  to: z.string().optional(),
  subject: z.string().optional(),
  message: z.string().optional(),
});

export type Notice = z.infer<typeof noticeSchema>;

const header = {
  ...nodeHeader,
  /** It does nothing, and what follows it goes on. */
  disabled: z.boolean().optional(),
  /** It starts when any one of its links holds, and not only when all do. */
  anyLink: z.boolean().optional(),
  /** Its failure makes the run a warning, and not a failure. */
  mayFail: z.boolean().optional(),
  /** Its workflow fails if the links keep it from running. */
  mustRun: z.boolean().optional(),
};

const attempts = {
  retries: z.number().int().min(0).max(MOST_RETRIES).optional(),
  retryDelaySeconds: seconds.optional(),
  /** For each attempt. */
  timeoutSeconds: seconds.positive().optional(),
  onSuccess: noticeSchema.optional(),
  onFailure: noticeSchema.optional(),
};

const scriptSchema = z.strictObject({
  /** That of the first target, when absent. */
  connection: z.string().optional(),
  sql: z.string(),
});

export type Script = z.infer<typeof scriptSchema>;

const targetOptionsSchema = z.strictObject({
  truncate: z.boolean().optional(),
  updateElseInsert: z.boolean().optional(),
  allowMassDelete: z.boolean().optional(),
});

export type TargetOptions = z.infer<typeof targetOptionsSchema>;

/** How a task runs its mapping differently from the mapping's own settings. */
const variantSchema = z.strictObject({
  mapping: z.string().optional(),
  parameters: valuesSchema.optional(),
  /** By source or lookup. Empty text is no filter. */
  filters: z.record(z.string(), z.string()).optional(),
  treatRowsAs: z.enum([...WRITE_FLAGS, 'dataDriven']).optional(),
  targets: z.record(z.string(), targetOptionsSchema).optional(),
  preSql: z.array(scriptSchema).optional(),
  postSql: z.array(scriptSchema).optional(),
});

export type Variant = z.infer<typeof variantSchema>;

const copiesSchema = z.record(parameterNameSchema, parameterNameSchema);

const copies = {
  /** For a parameter of what it runs, the variable of the workflow that gives its value. */
  copyIn: copiesSchema.optional(),
  /** For a variable of the workflow, the parameter whose value it takes when the task has succeeded. */
  copyOut: copiesSchema.optional(),
};

const mappingTask = z.strictObject({
  kind: z.literal('mapping'),
  ...header,
  ...variantSchema.shape,
  mapping: z.string(),
  /** For each connection that the mapping names, the one to use in its place. */
  connections: z.record(z.string(), z.string()).optional(),
  parameterFile: z.string().optional(),
  /** What differs while the task has no refresh date, and with --full. */
  full: variantSchema.optional(),
  ...copies,
  /** Shared watermarks that wait for it, although none of its sources names them. */
  watermarks: z.array(nameSchema).optional(),
  /** So many bad rows are left out and kept as rejects. One more fails the task. */
  errorLimit: errorLimitSchema.optional(),
  engine: z.enum(ENGINE_CHOICES).optional(),
  commandBefore: z.string().optional(),
  commandAfter: z.string().optional(),
  ...attempts,
});

export const taskSchema = z.discriminatedUnion('kind', [
  mappingTask,
  z.strictObject({
    kind: z.literal('sql'),
    ...header,
    connection: z.string(),
    sql: z.string(),
    /** Variables of the workflow that take the values of the last statement's first row. */
    into: z.array(parameterNameSchema).optional(),
    ...attempts,
  }),
  z.strictObject({ kind: z.literal('decision'), ...header, condition: z.string() }),
  z.strictObject({
    kind: z.literal('assignment'),
    ...header,
    assignments: z.array(z.strictObject({ variable: z.string(), expression: z.string() })),
  }),
  z.strictObject({
    kind: z.literal('workflow'),
    ...header,
    workflow: z.string(),
    parameters: valuesSchema.optional(),
    ...copies,
    timeoutSeconds: attempts.timeoutSeconds,
  }),
  z.strictObject({ kind: z.literal('timer'), ...header, seconds }),
  z.strictObject({
    kind: z.literal('waitForFile'),
    ...header,
    connection: z.string(),
    file: z.string(),
    /** Removes the file once it is there, so that the next run waits for a new one. */
    remove: z.boolean().optional(),
    ...attempts,
  }),
  z.strictObject({ kind: z.literal('command'), ...header, command: z.string(), ...attempts }),
  z.strictObject({ kind: z.literal('notification'), ...header, notice: noticeSchema, ...attempts }),
]);

export type Task = z.infer<typeof taskSchema>;
export type TaskKind = Task['kind'];
export type TaskOf<Kind extends TaskKind> = Extract<Task, { kind: Kind }>;
export type MappingTask = TaskOf<'mapping'>;

interface TaskKindEntry<Kind extends TaskKind> {
  readonly label: string;
  readonly summary: string;
  readonly settings: Omit<TaskOf<Kind>, 'name'>;
}

export const TASK_KINDS: { readonly [Kind in TaskKind]: TaskKindEntry<Kind> } = {
  mapping: {
    label: 'Mapping',
    summary: 'Runs a mapping',
    settings: { kind: 'mapping', mapping: '' },
  },
  sql: {
    label: 'SQL',
    summary: 'Runs statements in one transaction',
    settings: { kind: 'sql', connection: '', sql: '' },
  },
  decision: {
    label: 'Decision',
    summary: 'Computes a condition for links to test',
    settings: { kind: 'decision', condition: '' },
  },
  assignment: {
    label: 'Assignment',
    summary: "Sets the workflow's variables",
    settings: { kind: 'assignment', assignments: [] },
  },
  workflow: {
    label: 'Workflow',
    summary: 'Runs another workflow, or a subject area',
    settings: { kind: 'workflow', workflow: '' },
  },
  timer: {
    label: 'Timer',
    summary: 'Waits for some time',
    settings: { kind: 'timer', seconds: 60 },
  },
  waitForFile: {
    label: 'Wait for file',
    summary: 'Waits until a file is there',
    settings: { kind: 'waitForFile', connection: '', file: '', timeoutSeconds: 3600 },
  },
  command: {
    label: 'Command',
    summary: 'Runs a shell command',
    settings: { kind: 'command', command: '' },
  },
  notification: {
    label: 'Notification',
    summary: 'Sends an e-mail, or calls a webhook',
    settings: { kind: 'notification', notice: { connection: '' } },
  },
};

export const TASK_KIND_NAMES: readonly TaskKind[] = taskSchema.options.map(
  (one) => one.shape.kind.value,
);
