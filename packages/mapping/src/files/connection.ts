import { z } from 'zod';
import { fileHeader } from './names.ts';

export const TLS_MODES = ['verify', 'encrypt', 'off'] as const;

const filled = z.string().min(1, 'This must not be empty');

const sqliteSettings = z.strictObject({ kind: z.literal('sqlite'), path: filled });

const postgresSettings = z.strictObject({
  kind: z.literal('postgres'),
  host: filled,
  port: z.number().int().min(1).max(65535),
  database: filled,
  user: filled,
  password: z.string().optional(),
  tls: z.enum(TLS_MODES),
});

/** Any text in these settings may hold `${NAME}`, which stands for an environment variable. */
export const connectionSettingsSchema = z.discriminatedUnion('kind', [
  sqliteSettings,
  postgresSettings,
]);

export type ConnectionSettings = z.infer<typeof connectionSettingsSchema>;
export type ConnectionKind = ConnectionSettings['kind'];
export type SqliteSettings = z.infer<typeof sqliteSettings>;
export type PostgresSettings = z.infer<typeof postgresSettings>;

export function isEnvironmentReference(text: string): boolean {
  return /^\$\{\w+\}$/.test(text);
}

export function passwordOf(settings: ConnectionSettings): string | undefined {
  return 'password' in settings ? settings.password : undefined;
}

export const connectionSchema = z.strictObject({
  ...fileHeader,
  settings: connectionSettingsSchema.refine(
    (settings) => isEnvironmentReference(passwordOf(settings) ?? '${NONE}'),
    'A password does not belong in this file. Write ${NAME} for an environment variable, or save it through Rowloom',
  ),
});

export type Connection = z.infer<typeof connectionSchema>;

/** Where a connection leads, without its password. */
export function addressOf(settings: ConnectionSettings): string {
  if (settings.kind === 'sqlite') return settings.path;
  return `${settings.user}@${settings.host}:${settings.port}/${settings.database}`;
}

/** Traffic that leaves the machine is verified unless the user says otherwise. */
export function defaultTls(host: string): PostgresSettings['tls'] {
  return /^(localhost|127(\.\d+){3}|::1|\/.*)$/i.test(host) ? 'off' : 'verify';
}
