import { z } from 'zod';
import { nodeSchema } from '../nodes/index.ts';
import { mappingParameterSchema, parameterList } from '../parameters/declaration.ts';
import { errorLimitSchema } from '../tasks/task.ts';
import { FORMAT_VERSION, fileHeader, savedAsSchema } from './names.ts';

const MAX_NODES = 1000;

const endSchema = z.string().regex(/^[^.]+(\.[^.]+){1,2}$/, {
  error: 'The end of a link is node.port or node.group.port',
  abort: true,
});
const linkSchema = z.strictObject({ from: endSchema, to: endSchema });
const positionSchema = z.strictObject({ x: z.number(), y: z.number() });

const noteSchema = positionSchema.extend({
  width: z.number().positive(),
  height: z.number().positive(),
  text: z.string(),
});

export const layoutSchema = z.record(z.string(), positionSchema).default({});

/** With these, ports convert as PowerCenter's do: text is cut to fit, and a date has this format as text. */
const conversionsSchema = z.strictObject({
  dateFormat: z.string().min(1).max(200),
});

export const mappingSchema = z.strictObject({
  ...fileHeader,
  savedAs: savedAsSchema,
  description: z.string().optional(),
  /** It holds unless a task or a run gives another. */
  errorLimit: errorLimitSchema.optional(),
  conversions: conversionsSchema.optional(),
  parameters: parameterList(mappingParameterSchema),
  nodes: z.array(nodeSchema).max(MAX_NODES, `A mapping has at most ${MAX_NODES} nodes`),
  links: z.array(linkSchema),
  layout: layoutSchema,
  notes: z.array(noteSchema).optional(),
});

export type Mapping = z.infer<typeof mappingSchema>;
export type Conversions = z.infer<typeof conversionsSchema>;
export type Link = z.infer<typeof linkSchema>;
export type Note = z.infer<typeof noteSchema>;
export type Position = z.infer<typeof positionSchema>;

/** A mapping without its canvas positions and notes. */
export type Graph = Pick<
  Mapping,
  'savedAs' | 'errorLimit' | 'conversions' | 'parameters' | 'nodes' | 'links'
>;

export function emptyMapping(): Mapping {
  return { formatVersion: FORMAT_VERSION, nodes: [], links: [], layout: {} };
}
