import { databaseLabelOf, type ServerSettings, type SettingsOf } from '@rowloom/mapping';
import { messageOf, RowloomError } from '@rowloom/values';

/** What only a connector can tell from its driver's error. */
export type Refused = 'login' | 'database' | undefined;

type Login = ServerSettings | SettingsOf<'trino'>;

export function sentence(text: string): string {
  return /[.!?]$/.test(text.trim()) ? text.trim() : `${text.trim()}.`;
}

/** Drivers wrap the system's errors, each in its own way. */
function tracesOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  const inner = error instanceof AggregateError ? error.errors : [error.cause];
  return ['code' in error && error.code, error.message, ...inner.map(tracesOf)].join(' ');
}

function whyNotConnected(settings: Login, error: unknown, refused: Refused): string {
  const { kind, host, port, user, password } = settings;
  const traces = tracesOf(error);
  if (refused === 'login' && !password)
    return `the server wants a password for user ${user}, and none is saved.`;
  if (refused === 'login')
    return `the server refused the password of user ${user}. Check the user and the password.`;
  if (refused === 'database' && 'database' in settings)
    return `the server has no ${databaseLabelOf(kind).toLowerCase()} ${settings.database}${kind === 'postgres' ? '' : ` that ${user} may use`}.`;
  if (/\b(?:ECONNREFUSED|ENOENT)\b/.test(traces))
    return `nothing answers at ${host}:${port}. Check that the server is running, and the host and port.`;
  if (/\b(?:ENOTFOUND|EAI_AGAIN)\b/.test(traces)) return `the host ${host} is not known.`;
  if (/time[d ]*out/i.test(traces)) return `${host}:${port} did not answer in time.`;
  const message = sentence(messageOf(error));
  return /certificate|SSL|TLS|secure|encrypt/i.test(traces)
    ? `${message} Check the connection's TLS setting.`
    : message;
}

export function connectionFailure(
  name: string,
  settings: Login,
  error: unknown,
  refused: Refused,
): RowloomError {
  const why = whyNotConnected(settings, error, refused);
  return new RowloomError('connection-failed', `Connection ${name}: ${why}`);
}

export function connectionLost(name: string, error: unknown): RowloomError {
  return new RowloomError(
    'connection-lost',
    `Connection ${name} was lost: ${sentence(messageOf(error))}`,
  );
}
