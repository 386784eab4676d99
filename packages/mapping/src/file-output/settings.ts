import { z } from 'zod';
import { timeZoneSchema } from '../files/names.ts';

export const QUOTINGS = ['needed', 'text', 'all'] as const;
export const ALIGNMENTS = ['left', 'right', 'zeros'] as const;

export type Quoting = (typeof QUOTINGS)[number];
export type Alignment = (typeof ALIGNMENTS)[number];

/** What a target says of its file, beside the format that it has in common with a source. */
export const outputSettings = {
  /** Adds to the rows that the file has. */
  append: z.boolean().optional(),
  /** Which fields of a delimited file get quotes. Those that need them, when absent. */
  quoting: z.enum(QUOTINGS).optional(),
  /** The header starts with #, as PowerCenter writes it. */
  hashHeader: z.boolean().optional(),
  /** That of the dates in the file's name. UTC, when absent. */
  nameTimeZone: timeZoneSchema.optional(),
  /** The port whose value takes the place of the * in the file's name. It is not written. */
  namePort: z.string().optional(),
  /** Older spellings of two settings of `format`, which count while that is absent. */
  delimiter: z
    .string()
    .regex(/^[^"\r\n]$/u, 'A delimiter is one character')
    .optional(),
  header: z.boolean().optional(),
};
