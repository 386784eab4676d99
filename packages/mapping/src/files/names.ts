import { foldName, NAME_PATTERN, RESERVED_WORDS } from '@rowloom/expression';
import { type DataType, isTimeZone, parseType, present } from '@rowloom/values';
import { z } from 'zod';

const MAX_NAME_LENGTH = 128;

export const FORMAT_VERSION = 1;

/** The keys that every project file starts with. */
export const fileHeader = {
  $schema: z.string().optional(),
  formatVersion: z.literal(FORMAT_VERSION),
};

/** The name of a node, group or port. */
export const nameSchema = z
  .string()
  .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters`)
  .regex(
    new RegExp(`^${NAME_PATTERN}$`, 'u'),
    'A name has letters, digits and _, and does not start with a digit',
  )
  .refine((name) => name !== '__proto__', 'This name is reserved');

export const portNameSchema = nameSchema.refine(
  (name) => !RESERVED_WORDS.includes(foldName(name)),
  'This word is reserved in expressions',
);

/** The name of a mapping, workflow or connection, which is also the name of its file. */
export const itemNameSchema = z
  .string()
  .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters`)
  .regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u, 'A name has letters, digits, _, - and . only');

/** The name that a mapping's or a workflow's saved state goes by, where that is not the file's own. */
export const savedAsSchema = itemNameSchema.optional();

export const timeZoneSchema = z
  .string()
  .refine(isTimeZone, 'This is not a time zone such as Europe/Berlin');

export const typeSchema = z
  .string()
  .refine(
    (text) => parseType(text) !== undefined,
    'This is not a type such as string(40), integer or decimal(7,2)',
  );

/** The type behind text that has passed `typeSchema`. */
export function typeOf(text: string): DataType {
  return present(parseType(text), `the type ${text}`);
}

/** Why a name cannot be used, if it cannot. */
export function nameProblem(
  schema: z.ZodType,
  name: string,
  taken: Iterable<string> = [],
): string | undefined {
  const problem = schema.safeParse(name).error?.issues[0]?.message;
  const isTaken = [...taken].some((other) => foldName(other) === foldName(name));
  return problem ?? (isTaken ? 'This name is taken' : undefined);
}

/** A valid port or node name that resembles `wanted` and is none of `taken`. */
export function freeName(wanted: string, taken: Iterable<string>): string {
  const cleaned = wanted.replace(/[^\p{L}\p{M}\p{N}_$#]+/gu, '_').slice(0, MAX_NAME_LENGTH - 8);
  const base = portNameSchema.safeParse(cleaned).success ? cleaned : `_${cleaned}`;
  const used = new Set([...taken].map(foldName));
  let name = base;
  for (let number = 2; used.has(foldName(name)); number++) name = `${base}_${number}`;
  return name;
}
