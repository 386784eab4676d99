import { RowloomError } from '@rowloom/values';
import {
  type ConnectionSettings,
  DATABASES,
  defaultTls,
  type ServerSettings,
} from './connection.ts';

const SSL_MODES = new Map<string, ServerSettings['tls']>([
  ['disable', 'off'],
  ['require', 'encrypt'],
  ['verify-ca', 'verify'],
  ['verify-full', 'verify'],
]);
const OPTIONS = ['host', 'port', 'user', 'password', 'sslmode'];
const READERS = new Map<string, (url: URL) => ConnectionSettings>([
  ['postgres', serverSettings('postgres', 'postgres')],
  ['postgresql', serverSettings('postgres', 'postgres')],
  ['mysql', serverSettings('mysql', 'root')],
  ['mariadb', serverSettings('mysql', 'root')],
  ['mssql', serverSettings('mssql', 'sa')],
  ['sqlserver', serverSettings('mssql', 'sa')],
  ['oracle', serverSettings('oracle', 'system')],
  ['trino', trinoSettings],
  ['smtp', mailSettings],
  ['http', webhookSettings],
  ['https', webhookSettings],
]);

export const URL_FORMS =
  'sqlite:PATH, duckdb:PATH, postgres://USER:PASSWORD@HOST:PORT/DATABASE (or mysql, mssql or oracle), file:FOLDER, trino://USER:PASSWORD@HOST:PORT, smtp://USER:PASSWORD@HOST:PORT?from=SENDER and https://WEBHOOK';

// No message quotes the address, because it may hold a password.
function refuse(message: string): never {
  throw new RowloomError('connection-url', message);
}

export function parseConnectionUrl(text: string): ConnectionSettings {
  const scheme = /^[a-z]+(?=:)/i.exec(text)?.[0].toLowerCase();
  if (scheme === 'sqlite' || scheme === 'duckdb' || scheme === 'file')
    return { kind: scheme, path: text.replace(/^\w+:(\/\/(?=\/))?/, '') };
  const read = READERS.get(scheme ?? '') ?? refuse(`The address must be one of ${URL_FORMS}.`);
  try {
    return read(new URL(text));
  } catch (error) {
    if (error instanceof RowloomError) throw error;
    return refuse(
      'The address is not a valid URL. In a password, write # as %23, / as %2F, ? as %3F and % as %25.',
    );
  }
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

function serverSettings(
  kind: ServerSettings['kind'],
  usualUser: string,
): (url: URL) => ServerSettings {
  return (url) => settingsAt(url, kind, usualUser);
}

function settingsAt(url: URL, kind: ServerSettings['kind'], usualUser: string): ServerSettings {
  const { host, port = DATABASES[kind].port, user, password, tls } = loginAt(url, kind, usualUser);
  const database =
    decodeURIComponent(url.pathname.slice(1)) ||
    (kind === 'postgres'
      ? user
      : refuse(`The address must end in /${kind === 'oracle' ? 'SERVICE' : 'DATABASE'}.`));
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
