import { z } from 'zod';
import type { StorageLimit } from '../table-shape.ts';
import { fileHeader, timeZoneSchema } from './names.ts';

const TLS_MODES = ['verify', 'encrypt', 'off'] as const;

const filled = z.string().min(1, 'This must not be empty');

/** The zone of the times that have none of their own. */
const timeZone = timeZoneSchema.optional();

const server = {
  host: filled,
  port: z.number().int().min(1).max(65535),
  password: z.string().optional(),
  tls: z.enum(TLS_MODES),
};

const databaseFile = { path: filled, timeZone };
const databaseServer = { ...server, database: filled, user: filled, timeZone };

/** Any text in these settings may hold `${NAME}`, which stands for an environment variable. */
export const connectionSettingsSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('sqlite'), ...databaseFile }),
  z.strictObject({ kind: z.literal('duckdb'), ...databaseFile }),
  z.strictObject({ kind: z.literal('postgres'), ...databaseServer }),
  z.strictObject({ kind: z.literal('mysql'), ...databaseServer }),
  z.strictObject({ kind: z.literal('mssql'), ...databaseServer }),
  /** Its database is the name of a service. */
  z.strictObject({ kind: z.literal('oracle'), ...databaseServer }),
  /** A cluster that computes. It keeps the tables of a run in `workSchema`, or else beside the targets. */
  z.strictObject({
    kind: z.literal('trino'),
    ...server,
    user: filled,
    workSchema: z
      .string()
      .regex(/^[^./]+\.[^./]+$/, 'This must be CATALOGUE.SCHEMA')
      .optional(),
  }),
  /** A folder. */
  z.strictObject({ kind: z.literal('file'), path: filled }),
  z.strictObject({ kind: z.literal('mail'), ...server, user: z.string().optional(), from: filled }),
  /** The rest of a webhook's address is what lets anyone call it, and so is kept as its password. */
  z.strictObject({
    kind: z.literal('webhook'),
    origin: z
      .string()
      .regex(/^https?:\/\/[^/?#@\s]+$/, 'This must be such as https://hooks.example.org'),
    password: z.string().optional(),
  }),
]);

export type ConnectionSettings = z.infer<typeof connectionSettingsSchema>;
export type ConnectionKind = ConnectionSettings['kind'];
export type SettingsOf<Kind extends ConnectionKind> = Extract<ConnectionSettings, { kind: Kind }>;
export type SqliteSettings = SettingsOf<'sqlite'>;
export type ServerSettings = Extract<ConnectionSettings, { database: string }>;
export type DatabaseSettings = ServerSettings | SettingsOf<'sqlite' | 'duckdb'>;

interface DatabaseTraits {
  readonly label: string;
  /** A file has none, and no stored procedures either. */
  readonly port?: number;
  readonly hasSchemas: boolean;
  /** What the setting `database` names, where that is not a database. */
  readonly databaseLabel?: string;
  /** A table of one row, where a SELECT must have a FROM. */
  readonly oneRowTable?: string;
  /** Those of the text columns that Rowloom creates in it. */
  readonly textLimits?: readonly StorageLimit[];
  /** Its connector has never run against a real server. */
  readonly isUnproven?: boolean;
}

export const DATABASES = {
  postgres: { label: 'PostgreSQL', port: 5432, hasSchemas: true },
  mysql: { label: 'MySQL or MariaDB', port: 3306, hasSchemas: true },
  mssql: { label: 'SQL Server', port: 1433, hasSchemas: true, isUnproven: true },
  oracle: {
    label: 'Oracle',
    port: 1521,
    hasSchemas: true,
    databaseLabel: 'Service',
    oneRowTable: 'dual',
    textLimits: ['no-empty-text'],
    isUnproven: true,
  },
  sqlite: { label: 'SQLite', hasSchemas: false },
  duckdb: { label: 'DuckDB', hasSchemas: true },
} satisfies Record<DatabaseSettings['kind'], DatabaseTraits>;

export const UNPROVEN =
  'This connector was written from the documentation, and has not yet run against a real server. Try it on a copy first.';

export function traitsOf(kind: ConnectionKind | undefined): DatabaseTraits | undefined {
  const all: Partial<Record<ConnectionKind, DatabaseTraits>> = DATABASES;
  return kind && all[kind];
}

export function databaseLabelOf(kind: ConnectionKind): string {
  return traitsOf(kind)?.databaseLabel ?? 'Database';
}

export function isDatabase(settings: ConnectionSettings): settings is DatabaseSettings {
  return traitsOf(settings.kind) !== undefined;
}

export const DATABASE_KINDS: readonly ConnectionKind[] = connectionSettingsSchema.options
  .map(({ shape }) => shape.kind.value)
  .filter((kind) => traitsOf(kind));
export const NOTICE_KINDS: readonly ConnectionKind[] = ['mail', 'webhook'];

export function hasTables(kind: ConnectionKind): boolean {
  return kind === 'file' || traitsOf(kind) !== undefined;
}

export function timeZoneOf(settings: ConnectionSettings | undefined): string | undefined {
  return settings && 'timeZone' in settings ? settings.timeZone : undefined;
}

export function isEnvironmentReference(text: string): boolean {
  return /^\$\{\w+\}$/.test(text);
}

export function passwordOf(settings: ConnectionSettings): string | undefined {
  return 'password' in settings ? settings.password : undefined;
}

export const UNFILLED = 'unfilled-connection';

export const connectionSchema = z
  .strictObject({
    ...fileHeader,
    settings: connectionSettingsSchema
      .refine(
        (settings) => isEnvironmentReference(passwordOf(settings) ?? '${NONE}'),
        'A password does not belong in this file. Write ${NAME} for an environment variable, or save it through Rowloom',
      )
      .optional(),
    /** In place of settings, for one that is yet to be filled in: what it led to in the tool that it came from. */
    placeholder: z.string().optional(),
  })
  .refine(({ settings, placeholder }) => settings ?? placeholder, {
    path: ['settings'],
    message: 'This is missing',
  });

export type Connection = z.infer<typeof connectionSchema>;

/** Where a connection leads, without its password. */
export function addressOf(settings: ConnectionSettings): string {
  if ('path' in settings) return settings.path;
  if (settings.kind === 'webhook') return settings.origin;
  if (!('database' in settings)) return `${settings.host}:${settings.port}`;
  return `${settings.user}@${settings.host}:${settings.port}/${settings.database}`;
}

/** Where a connection leads, whoever logs in. */
export function placeOf(settings: ConnectionSettings): string {
  return addressOf('database' in settings ? { ...settings, user: '' } : settings);
}

/** Traffic that leaves the machine is verified unless the user says otherwise. */
export function defaultTls(host: string): ServerSettings['tls'] {
  return /^(localhost|127(\.\d+){3}|::1|\/.*)$/i.test(host) ? 'off' : 'verify';
}
