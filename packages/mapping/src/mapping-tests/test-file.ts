import { foldName } from '@rowloom/expression';
import { type Cell, countOf, formatCount, TIMESTAMP } from '@rowloom/values';
import { z } from 'zod';
import { fileHeader, itemNameSchema } from '../files/names.ts';
import { valuesSchema } from '../parameters/declaration.ts';
import { errorLimitSchema } from '../tasks/task.ts';
import { exactCell } from './exact-cell.ts';

const MAX_TEST_ROWS = 10_000;

/** What "Save as test" takes of each source, and of any table. */
export const CAPTURE_LIMITS = { source: 100, table: 1000 };

/** The column in which a reject has its reason. */
export const REASON = '$reason';

const cellSchema = z
  .string('A value is null or text in quotes. That goes for a number too, so that it stays exact')
  .nullable();

const namesSchema = z.array(z.string().min(1, 'This must not be empty'));

const rowSettings = {
  columns: namesSchema.min(1, 'Name at least one column'),
  rows: z
    .array(z.array(cellSchema, 'A row is a list with a value for each column'))
    .max(MAX_TEST_ROWS, {
      // Formatting a number loads the locale data, which would slow the start of every process.
      error: () => `A table has at most ${formatCount(MAX_TEST_ROWS)} rows in a test`,
    }),
};

export interface TestRows {
  readonly columns: string[];
  readonly rows: Cell[][];
}

export const NO_TEST_ROWS: TestRows = { columns: [], rows: [] };

function checkShape({ columns, rows }: TestRows, context: z.RefinementCtx): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const twice = columns.find((name, index) => columns.indexOf(name) < index);
  if (twice !== undefined) refuse(`${twice} is given twice`, 'columns');
  const at = rows.findIndex(({ length }) => length !== columns.length);
  const values = countOf(rows[at]?.length ?? 0, 'value');
  if (at >= 0) refuse(`It has ${values} for ${countOf(columns.length, 'column')}`, 'rows', at);
}

const givenSchema = z
  .strictObject({
    /** Of a target's table, where that is not the key of its targets. */
    primaryKey: namesSchema.optional(),
    ...rowSettings,
  })
  .superRefine(checkShape);

const expectedSchema = z
  .strictObject({
    /** Pairs an expected row with an actual one that differs. The target's key, when absent. */
    key: namesSchema.optional(),
    /** Columns that are listed and not compared. */
    ignore: namesSchema.optional(),
    ...rowSettings,
  })
  .superRefine(checkShape);

const stateSchema = z.record(z.string(), cellSchema);

export const testSchema = z.strictObject({
  ...fileHeader,
  description: z.string().optional(),
  mapping: itemNameSchema,
  /** The task whose settings the mapping runs with. */
  as: z.strictObject({ workflow: itemNameSchema, task: z.string() }).optional(),
  /** The instant of the run, in UTC unless it has an offset. */
  clock: z
    .string()
    .refine(
      (text) => exactCell(text, TIMESTAMP) !== undefined,
      'This is not a time such as 2025-03-01 06:00:00',
    )
    .optional(),
  parameters: valuesSchema.optional(),
  /** By incremental source, `$$VARIABLE`, sequence or `$LastRunTime`. */
  state: stateSchema.optional(),
  /** That of its task, when absent. */
  errorLimit: errorLimitSchema.optional(),
  /** Overrides the guards. */
  force: z.boolean().optional(),
  /** What a test cannot carry out, and is to do without. */
  skip: namesSchema.optional(),
  /** By table or node. A table that is not here starts empty. */
  given: z.record(z.string(), givenSchema).default({}),
  /** All the rows of a target's table afterwards. */
  expected: z.record(z.string(), expectedSchema).optional(),
  /** By the node at which they are rejected. One that is not here is to have none. */
  expectedRejects: z.record(z.string(), expectedSchema).optional(),
  expectedState: stateSchema.optional(),
  /** The run is to fail, with this text in its message. */
  expectedFailure: z.string().min(1, 'Give a part of the message').optional(),
});

export type MappingTest = z.infer<typeof testSchema>;
export type GivenRows = z.infer<typeof givenSchema>;
export type ExpectedRows = z.infer<typeof expectedSchema>;

/** The parts of a test that hold rows. */
export const ROW_PARTS = ['given', 'expected', 'expectedRejects'] as const;

export type RowPart = (typeof ROW_PARTS)[number];

/** The values of some columns, in their order. One that the rows do not have is NULL. */
export function valuesIn({ columns, rows }: TestRows, wanted: readonly string[]): Cell[][] {
  const folded = columns.map(foldName);
  const places = wanted.map((name) =>
    columns.includes(name) ? columns.indexOf(name) : folded.indexOf(foldName(name)),
  );
  return rows.map((row) => places.map((at) => row[at] ?? null));
}
