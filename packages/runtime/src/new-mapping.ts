import {
  columnName,
  cursorOf,
  type Dimension,
  type DimensionUse,
  findByName,
  historyByColumns,
  isSameTable,
  isTableNode,
  lookBackAdvice,
  type Mapping,
  refuseStrayOptions,
  type TableAddress,
  type TableShape,
  TEMPLATES,
  type TemplateKind,
  type TemplateOptions,
  traitsOf,
  UNKNOWN_KEY,
} from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { describeSource, type FileChoices, settleFileReads } from './file-source.ts';
import { habitsOf, NO_HABITS } from './table-habits.ts';
import { namesWhere } from './uses.ts';
import { settleWidened, widened } from './wide-decimals.ts';
import type { Workspace } from './workspace.ts';

export interface NewMappingInput extends TemplateOptions {
  readonly kind: TemplateKind;
  readonly name: string;
  readonly source: TableAddress;
  readonly sourceFile?: FileChoices;
  readonly target: TableAddress;
  readonly dimensions?: readonly DimensionUse[];
  /** Takes the place of a mapping of its name, which keeps its saved values. */
  readonly replace?: boolean;
}

/** Reads `CONNECTION:table` or `CONNECTION:schema.table`. Where there are no schemas, a dot is part of the name. */
export function parseTableAddress({ connections }: Workspace, text: string): TableAddress {
  const [, connection = '', object = ''] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  const dot = traitsOf(connections.settings(connection).kind)?.hasSchemas
    ? object.indexOf('.')
    : -1;
  return dot < 0
    ? { connection, table: object }
    : { connection, schema: object.slice(0, dot), table: object.slice(dot + 1) };
}

/** Writes an ordinary mapping from a template, for the tables as they are now. Returns notes on what it leaves out. */
export async function newMapping(
  workspace: Workspace,
  { kind, name, source, sourceFile, target, dimensions = [], replace, ...options }: NewMappingInput,
): Promise<string[]> {
  refuseStrayOptions(kind, options);
  if (kind !== 'fact' && dimensions.length > 0)
    throw new RowloomError('template', `--dimension is for fact, and not for ${kind}.`);
  const targetKind = workspace.connections.settings(target.connection).kind;
  const isFile = targetKind === 'file';
  if (isFile && kind !== 'copy')
    throw new RowloomError(
      'template',
      `A file can be the target only of copy, since ${kind} looks its rows up.`,
    );
  const targetShape = isFile
    ? undefined
    : await workspace.describeTable(target).catch(async (error) => {
        if (codeOf(error) !== 'unknown-table' && codeOf(error) !== 'database-missing') throw error;
        if (options.createTarget) return undefined;
        await describeSource(workspace, source, sourceFile);
        throw new RowloomError(
          'unknown-table',
          `${messageOf(error)} To have the first run create it, add --create-target.`,
        );
      });
  const sourceShape = await describeSource(workspace, source, sourceFile, targetShape);
  const existing = targetShape && { ...spelledAsIn(targetShape, target), shape: targetShape };
  const habits =
    kind === 'scd2' && existing ? await habitsOf(workspace, existing, options) : NO_HABITS;
  const described = await Promise.all(dimensions.map((use) => describeDimension(workspace, use)));
  const mapping = TEMPLATES[kind]({
    ...options,
    ...habits.options,
    source: { ...spelledAsIn(sourceShape, source), shape: widened(sourceShape) },
    target: existing ?? {
      ...(await inKnownSchema(workspace, target)),
      isFile,
      textLimits: traitsOf(targetKind)?.textLimits,
    },
    dimensions: described,
    kinds: { source: workspace.connections.settings(source.connection).kind, target: targetKind },
  });
  const readNotes = [
    ...settleFileReads(mapping, source, sourceShape),
    ...settleWidened(mapping, spelledAsIn(sourceShape, source), sourceShape),
  ];
  const { project } = workspace;
  if (replace && project.has('mapping', name)) project.save('mapping', name, mapping);
  else project.create('mapping', name, mapping);
  return [
    ...readNotes,
    ...habits.notes,
    ...unlinkedColumns(mapping),
    ...incrementalNotes(mapping, workspace, options),
    ...unknownMemberNotes(
      described.filter(({ history }) => history?.unknownKey === undefined),
      options,
    ),
  ];
}

async function describeDimension(workspace: Workspace, use: DimensionUse): Promise<Dimension> {
  const { connection, schema, table } = use;
  const shape = await workspace.describeTable({ connection, schema, table });
  const address = spelledAsIn(shape, use);
  const history = loadersOf(workspace, address)
    .flatMap(({ nodes }) => nodes.filter((node) => node.kind === 'target'))
    .flatMap((node) => (isSameTable(node, address) && historyByColumns(node)) || []);
  return { ...use, ...address, shape, history: history[0] };
}

/** The mappings that write a table. */
function loadersOf({ project }: Workspace, table: TableAddress): Mapping[] {
  const read = (name: string): Mapping => project.read('mapping', name).content;
  const writes = (name: string): boolean =>
    read(name).nodes.some((node) => node.kind === 'target' && isSameTable(node, table));
  return namesWhere(project.list('mapping'), writes).map(read);
}

function unknownMemberNotes(
  dimensions: readonly DimensionUse[],
  { unknownKey = UNKNOWN_KEY }: TemplateOptions,
): string[] {
  const tables = [...new Set(dimensions.map(({ table }) => table))].join(' and ');
  const note = `A fact that finds no row gets the key ${unknownKey}, so ${tables} should have an unknown member with that key.`;
  return dimensions.length > 0 ? [note] : [];
}

function incrementalNotes(
  { nodes }: Mapping,
  { connections }: Workspace,
  { deletes, createTarget }: TemplateOptions,
): string[] {
  const source = nodes.find((node) => node.kind === 'source');
  const cursor = source && cursorOf(source);
  if (!cursor) return [];
  const gone = deletes
    ? 'To find the keys that have left or come back, it also reads the whole table.'
    : 'Rows that leave the source stay in the target.';
  const backfill = createTarget
    ? ''
    : ' If a mapping of this name has run before, backfill new columns with a full run (--full).';
  const lookBack = lookBackAdvice(cursor, connections.settings(source.connection).kind);
  return [`${lookBack} ${gone}${backfill}`];
}

/** A column may reach the target through a lookup that reads the source again. */
function unlinkedColumns({ nodes, links }: Mapping): string[] {
  const ends = new Set(links.flatMap(({ from, to }) => [from, to]));
  const tables = nodes.filter(isTableNode);
  return (['source', 'target'] as const).flatMap((kind) => {
    const first = tables.find((node) => node.kind === kind);
    const alike = tables.filter(
      (node) =>
        first && isSameTable(node, first) && (node.kind === 'target') === (kind === 'target'),
    );
    const isLinked = (port: string): boolean =>
      alike.some(({ name }) => ends.has(`${name}.${port}`));
    const names = (first?.columns ?? []).filter(({ name }) => !isLinked(name)).map(columnName);
    const fate = kind === 'source' ? 'are not loaded' : 'get no value';
    return names.length > 0
      ? [`These columns of ${first?.table} have no namesake, and ${fate}: ${names.join(', ')}.`]
      : [];
  });
}

async function inKnownSchema(workspace: Workspace, address: TableAddress): Promise<TableAddress> {
  if (address.schema === undefined) return address;
  const schemas = new Set(
    (await workspace.listTables(address.connection)).flatMap(({ schema }) => schema ?? []),
  );
  const known = findByName(
    [...schemas].map((name) => ({ name })),
    address.schema,
  );
  return { ...address, schema: known?.name ?? address.schema };
}

function spelledAsIn(shape: TableShape, address: TableAddress): TableAddress {
  return {
    connection: address.connection,
    schema: address.schema && shape.schema,
    table: shape.name,
  };
}
