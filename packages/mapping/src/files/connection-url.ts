import { RowloomError } from '@rowloom/values';
import {
  type ConnectionKind,
  type ConnectionSettings,
  DATABASE_KINDS,
  DATABASES,
  databaseLabelOf,
  defaultTls,
  type ServerSettings,
  traitsOf,
} from './connection.ts';

const SSL_MODES = new Map<string, ServerSettings['tls']>([
  ['disable', 'off'],
  ['require', 'encrypt'],
  ['verify-ca', 'verify'],
  ['verify-full', 'verify'],
]);
const OPTIONS = ['host', 'port', 'user', 'password', 'sslmode'];

interface AddressForm {
  readonly schemes: readonly string[];
  read(text: string): ConnectionSettings;
}

const FORMS: Record<ConnectionKind, AddressForm> = {
  sqlite: pathForm('sqlite'),
  duckdb: pathForm('duckdb'),
  postgres: serverForm('postgres', { usualUser: 'postgres', aliases: ['postgresql'] }),
  mysql: serverForm('mysql', { usualUser: 'root', aliases: ['mariadb'] }),
  mssql: serverForm('mssql', { usualUser: 'sa', aliases: ['sqlserver'] }),
  oracle: serverForm('oracle', { usualUser: 'system' }),
  file: pathForm('file'),
  trino: urlForm(['trino'], trinoSettings),
  mail: urlForm(['smtp'], mailSettings),
  webhook: urlForm(['http', 'https'], webhookSettings),
};

export const URL_FORMS = `${databaseForms()}, file:FOLDER, trino://USER:PASSWORD@HOST:PORT, smtp://USER:PASSWORD@HOST:PORT?from=SENDER and https://WEBHOOK`;

function databaseForms(): string {
  const isServer = (kind: ConnectionKind): boolean => traitsOf(kind)?.port !== undefined;
  const files = DATABASE_KINDS.filter((kind) => !isServer(kind)).map((kind) => `${kind}:PATH`);
  const [first, ...others] = DATABASE_KINDS.filter(isServer);
  const alike = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(others);
  return `${files.join(', ')}, ${first}://USER:PASSWORD@HOST:PORT/DATABASE (or ${alike})`;
}

// No message quotes the address, because it may hold a password.
function refuse(message: string): never {
  throw new RowloomError('connection-url', message);
}

export function parseConnectionUrl(text: string): ConnectionSettings {
  const scheme = /^[a-z][a-z\d]*(?=:)/i.exec(text)?.[0].toLowerCase() ?? '';
  const { read } =
    Object.values(FORMS).find(({ schemes }) => schemes.includes(scheme)) ??
    refuse(`The address must be one of ${URL_FORMS}.`);
  try {
    return read(text);
  } catch (error) {
    if (error instanceof RowloomError) throw error;
    return refuse(
      'The address is not a valid URL. In a password, write # as %23, / as %2F, ? as %3F and % as %25.',
    );
  }
}

function pathForm(kind: Extract<ConnectionSettings, { path: string }>['kind']): AddressForm {
  return {
    schemes: [kind],
    read: (text) => ({ kind, path: text.replace(/^\w+:(\/\/(?=\/))?/, '') }),
  };
}

function urlForm(schemes: readonly string[], read: (url: URL) => ConnectionSettings): AddressForm {
  return { schemes, read: (text) => read(new URL(text)) };
}

function serverForm(
  kind: ServerSettings['kind'],
  { usualUser, aliases = [] }: { usualUser: string; aliases?: readonly string[] },
): AddressForm {
  return urlForm([kind, ...aliases], (url) => settingsAt(url, kind, usualUser));
}

/** An unescaped / or # in a password would make the rest of it part of the settings. */
function checkEscapes(url: URL): void {
  if (url.pathname.includes('@') || url.hash !== '') throw new TypeError('Invalid URL');
}

function webhookSettings({ origin, pathname, search, username }: URL): ConnectionSettings {
  if (username !== '') refuse('The address of a webhook cannot have a user in it.');
  return { kind: 'webhook', origin, password: pathname + search };
}

function mailSettings(url: URL): ConnectionSettings {
  checkEscapes(url);
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return {
    kind: 'mail',
    host,
    port: Number(url.port || 587),
    user: decodeURIComponent(url.username) || undefined,
    password: decodeURIComponent(url.password) || undefined,
    tls: defaultTls(host),
    from: url.searchParams.get('from') ?? refuse('The address must end in ?from=SENDER.'),
  };
}

function trinoSettings(url: URL): ConnectionSettings {
  const [catalogue, schema, ...others] = url.pathname.split('/').filter(Boolean);
  if (others.length > 0 || (catalogue && !schema))
    refuse('The address may end in /CATALOGUE/SCHEMA, with both parts and no more.');
  const { host, port, user, password, tls } = loginAt(url, 'trino', 'rowloom');
  const workSchema = catalogue && decodeURIComponent(`${catalogue}.${schema}`);
  const usualPort = tls === 'off' ? 8080 : 443;
  return { kind: 'trino', host, port: port ?? usualPort, user, password, tls, workSchema };
}

function settingsAt(url: URL, kind: ServerSettings['kind'], usualUser: string): ServerSettings {
  const { host, port = DATABASES[kind].port, user, password, tls } = loginAt(url, kind, usualUser);
  const database =
    decodeURIComponent(url.pathname.slice(1)) ||
    (kind === 'postgres'
      ? user
      : refuse(`The address must end in /${databaseLabelOf(kind).toUpperCase()}.`));
  return { kind, host, port, database, user, password, tls };
}

function loginAt(
  url: URL,
  kind: string,
  usualUser: string,
): Pick<ServerSettings, 'host' | 'user' | 'password' | 'tls'> & { port?: number } {
  checkEscapes(url);
  const options = url.searchParams;
  // It would be saved as part of a name, with any password in it.
  if (/[;&][^;&]*=/.test(decodeURIComponent(url.hostname + url.pathname)))
    refuse(
      `The address takes no options after a semicolon. Write ${kind}://USER:PASSWORD@HOST:PORT/DATABASE.`,
    );
  if ([...options.keys()].some((key) => !OPTIONS.includes(key))) {
    refuse(`The address may have only these options: ${OPTIONS.join(', ')}.`);
  }
  const host =
    options.get('host') ??
    (decodeURIComponent(url.hostname).replace(/^\[|\]$/g, '') || 'localhost');
  const user = options.get('user') ?? (decodeURIComponent(url.username) || usualUser);
  const sslmode = options.get('sslmode');
  const tls = sslmode === null ? defaultTls(host) : SSL_MODES.get(sslmode);
  const port = options.get('port') ?? url.port;
  return {
    host,
    port: port ? Number(port) : undefined,
    user,
    password: options.get('password') ?? (decodeURIComponent(url.password) || undefined),
    tls: tls ?? refuse(`sslmode must be one of ${[...SSL_MODES.keys()].join(', ')}.`),
  };
}
