import {
  ENGINE_CHOICES,
  errorLimitSchema,
  itemNameSchema,
  mappingSchema,
  valuesSchema,
} from '@rowloom/mapping';
import { z } from 'zod';

export const named = z.object({ name: itemNameSchema });

export const runnable = named.extend({ kind: z.enum(['mapping', 'workflow']) });

export const tableAddress = z.object({
  connection: itemNameSchema,
  schema: z.string().optional(),
  table: z.string(),
});

const bound = z.string().optional();

/** A caller gives values, and never a file or a fragment. */
export const choices = z.object({
  parameters: valuesSchema.optional(),
  full: z.boolean().optional(),
  errorLimit: errorLimitSchema.optional(),
  engine: z.enum(ENGINE_CHOICES).optional(),
  backfill: z.strictObject({ from: bound, to: bound, watermark: bound }).optional(),
});

export const graph = mappingSchema.pick({
  errorLimit: true,
  conversions: true,
  parameters: true,
  nodes: true,
  links: true,
});
