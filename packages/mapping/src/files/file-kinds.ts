import { z } from 'zod';
import { type MappingTest, testSchema } from '../mapping-tests/test-file.ts';
import { type ParameterSet, parameterSetSchema } from '../parameters/declaration.ts';
import { retentionSchema, runLimitsSchema } from '../team/settings.ts';
import { type Connection, connectionSchema } from './connection.ts';
import { type EnvironmentFile, environmentNameSchema, environmentSchema } from './environment.ts';
import { type FunctionFile, functionSchema } from './function.ts';
import { type Mapping, mappingSchema } from './mapping.ts';
import { fileHeader } from './names.ts';
import { undoSettingsSchema } from './undo-settings.ts';
import { type Workflow, workflowSchema } from './workflow.ts';

export const FILE_KINDS = [
  'mapping',
  'mapplet',
  'workflow',
  'connection',
  'environment',
  'function',
  'parameter',
  'test',
] as const;

export type FileKind = (typeof FILE_KINDS)[number];

export interface FileContents {
  mapping: Mapping;
  mapplet: Mapping;
  workflow: Workflow;
  connection: Connection;
  environment: EnvironmentFile;
  function: FunctionFile;
  parameter: ParameterSet;
  test: MappingTest;
}

export const FILE_SCHEMAS: { [Kind in FileKind]: z.ZodType<FileContents[Kind]> } = {
  mapping: mappingSchema,
  mapplet: mappingSchema,
  workflow: workflowSchema,
  connection: connectionSchema,
  environment: environmentSchema,
  function: functionSchema,
  parameter: parameterSetSchema,
  test: testSchema,
};

/** `rowloom.json`, which marks a folder as a project. */
export const projectSchema = z.strictObject({
  ...fileHeader,
  demo: z.boolean().optional(),
  /** Lets workflows run shell commands. The server never writes it. */
  allowCommands: z.boolean().optional(),
  /** The name of the environment whose connections are in `connections`. */
  firstEnvironment: environmentNameSchema.optional(),
  undo: undoSettingsSchema.optional(),
  runs: runLimitsSchema.optional(),
  keep: retentionSchema.optional(),
});

export type ProjectSettings = z.infer<typeof projectSchema>;

export function jsonSchemaOf(kind: FileKind): unknown {
  return z.toJSONSchema(FILE_SCHEMAS[kind], { io: 'input' });
}
