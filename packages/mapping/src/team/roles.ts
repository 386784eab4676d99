import { z } from 'zod';

/** Each may do all that those before it may. */
export const ROLES = ['viewer', 'operator', 'designer', 'administrator'] as const;

export type Role = (typeof ROLES)[number];

export const ROLE_SUMMARIES: Readonly<Record<Role, string>> = {
  viewer: 'Sees mappings, their previews, and runs',
  operator: 'Also runs, cancels and undoes, with value parameters',
  designer: 'Also edits mappings and workflows, and reads any table',
  administrator: 'Also manages connections, users and commands',
};

/** The codes of a request from nobody, and of one from somebody who may not make it. */
export const SIGNED_OUT = 'signed-out';
export const FORBIDDEN = 'forbidden';
export const NO_ADMINISTRATOR = 'no-administrator';
export const WRONG_PASSWORD = 'wrong-password';

export const SHORTEST_PASSWORD = 12;
export const LONGEST_PASSWORD = 128;
export const TOKEN_DAYS = 3650;

export const roleSchema = z.enum(ROLES);

export const userNameSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z0-9][a-z0-9_.@-]{0,99}$/,
    'A user name has up to 100 letters, digits and _ . @ -, and starts with a letter or a digit',
  );

export const passwordSchema = z
  .string()
  .min(SHORTEST_PASSWORD, `A password has at least ${SHORTEST_PASSWORD} characters`)
  .max(LONGEST_PASSWORD, `A password has at most ${LONGEST_PASSWORD} characters`);

export function includesRole(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

export function roleWithArticle(role: Role): string {
  return `${/^[aeiou]/.test(role) ? 'an' : 'a'} ${role}`;
}
