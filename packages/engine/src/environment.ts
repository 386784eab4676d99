import { type Connector, connectorFor } from '@rowloom/connectors';
import type { ConnectionSettings, ProjectScope } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { RunFacts } from './bindings.ts';

/** What carrying out a mapping needs from its project. Plain data, since it crosses to a child process. */
export interface Environment {
  /** By name, with secrets filled in and paths made absolute. */
  readonly connections: Readonly<Record<string, ConnectionSettings>>;
  readonly project?: ProjectScope;
  readonly facts?: RunFacts;
  /** An empty folder for the files of this one job. */
  readonly scratch: string;
  /** Those of the embedded engine. One for each core, when absent. */
  readonly threads?: number;
  /** State that the project keeps for databases that cannot have a state table. */
  readonly savedState?: Readonly<Record<string, string>>;
}

export function settingsIn(
  { connections }: Pick<Environment, 'connections'>,
  name: string,
): ConnectionSettings {
  const settings = Object.hasOwn(connections, name) ? connections[name] : undefined;
  if (!settings)
    throw new RowloomError('unknown-connection', `The project has no connection ${name}.`);
  return settings;
}

export function connectorIn(
  environment: Pick<Environment, 'connections'> & Partial<Pick<Environment, 'scratch'>>,
  name: string,
): Connector {
  return connectorFor(name, settingsIn(environment, name), environment.scratch);
}

/** Says at which node an explained failure happened, if it does not say so yet. */
export function atNode(node: string, error: unknown): unknown {
  if (!(error instanceof RowloomError) || error.place.node !== undefined) return error;
  return new RowloomError(error.code, error.message, { ...error.place, node });
}
