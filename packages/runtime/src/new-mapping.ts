import {
  type TableAddress,
  type TableShape,
  TEMPLATES,
  type TemplateKind,
  type TemplateOptions,
} from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

export interface NewMappingInput extends TemplateOptions {
  readonly kind: TemplateKind;
  readonly name: string;
  readonly source: TableAddress;
  readonly target: TableAddress;
}

/** Reads `CONNECTION:table` or `CONNECTION:schema.table`. SQLite has no schemas, so there a dot is part of the name. */
export function parseTableAddress({ connections }: Workspace, text: string): TableAddress {
  const [, connection = '', object = ''] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  const dot = connections.settings(connection).kind === 'sqlite' ? -1 : object.indexOf('.');
  return dot < 0
    ? { connection, table: object }
    : { connection, schema: object.slice(0, dot), table: object.slice(dot + 1) };
}

/** Writes an ordinary mapping from a template, for the tables as they are now. */
export async function newMapping(
  workspace: Workspace,
  { kind, name, source, target, ...options }: NewMappingInput,
): Promise<void> {
  const sourceShape = await workspace.describeTable(source);
  const targetShape = await workspace.describeTable(target).catch((error) => {
    if (codeOf(error) !== 'unknown-table' && codeOf(error) !== 'database-missing') throw error;
    if (options.createTarget) return undefined;
    throw new RowloomError(
      'unknown-table',
      `${messageOf(error)} To have the first run create it, add --create-target.`,
    );
  });
  const mapping = TEMPLATES[kind]({
    ...options,
    source: { ...spelledAsIn(sourceShape, source), shape: sourceShape },
    target: { ...spelledAsIn(targetShape, target), shape: targetShape },
  });
  workspace.project.create('mapping', name, mapping);
}

function spelledAsIn(shape: TableShape | undefined, address: TableAddress): TableAddress {
  if (!shape) return address;
  return {
    connection: address.connection,
    schema: address.schema && shape.schema,
    table: shape.name,
  };
}
