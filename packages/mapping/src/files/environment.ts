import { z } from 'zod';
import { fileHeader, itemNameSchema } from './names.ts';

/** The name of the environment that every project has, unless `rowloom.json` gives it another. */
export const FIRST_ENVIRONMENT = 'development';

export const ENVIRONMENT_VARIABLE = 'ROWLOOM_ENV';

/** The headers by which a tab of the designer names its environment, and confirms a write to a protected one. */
export const ENVIRONMENT_HEADER = 'rowloom-environment';
export const CONFIRMED_HEADER = 'rowloom-confirmed';

export const UNKNOWN_ENVIRONMENT = 'unknown-environment';
export const UNCONFIRMED = 'unconfirmed';

export const environmentNameSchema = z
  .string()
  .max(40, 'A name has at most 40 characters')
  .regex(/^[A-Za-z\d][\w-]*$/, 'A name has the letters A to Z, digits, _ and - only');

export const environmentSchema = z.strictObject({
  ...fileHeader,
  /** Whoever writes there by hand is asked first. */
  protected: z.boolean().optional(),
  /** The connections of the first environment that this one uses too. */
  shared: z.array(itemNameSchema).optional(),
});

export type EnvironmentFile = z.infer<typeof environmentSchema>;

/** The set of parameters that has an environment's values. */
export function environmentParameters(environment: string): string {
  return `environment.${environment}`;
}

/** @param environment absent in a project that has only one */
export function lacking(what: string, environment: string | undefined): string {
  return `${environment ? `The environment ${environment}` : 'The project'} has no ${what}.`;
}

/** What to say of a change to a connection that other environments use. */
export function sharingNote(sharers: readonly string[]): string {
  return `It is shared, so the change holds for ${sharers.join(', ')} too.`;
}
