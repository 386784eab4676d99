import { sameName } from '@rowloom/expression';
import type { SourceNode, TableColumn } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { dateLayoutOf, fileToRead } from '../flat-file.ts';
import { type Converted, type Instance, portName } from '../instance.ts';
import { connectionIn } from '../session.ts';
import { nativeType, shorter } from '../types.ts';
import { scriptsOf } from './scripts.ts';
import { missingDefinition, Unsupported } from './unsupported.ts';

const FILE_NAME_FIELD = 'CurrentlyProcessedFileName';

/** A port of a qualifier, and the field of a source that it reads. */
interface Read {
  readonly port: Element;
  readonly source: Instance;
  readonly field: Element;
}

export function sourcesOf(qualifier: Instance, { instances }: Conversion): Instance[] {
  const listed = qualifier.element
    .all('ASSOCIATED_SOURCE_INSTANCE')
    .flatMap(
      ({ name }) =>
        instances.find((one) => one.type === 'Source Definition' && one.element.name === name) ??
        [],
    );
  const sources = [
    ...new Set([...listed, ...[...qualifier.feeds.values()].map(({ instance }) => instance)]),
  ];
  const missing = sources.find(({ definition }) => !definition);
  if (missing) throw missingDefinition(missing);
  return sources;
}

function readsOf(qualifier: Instance): Read[] {
  return qualifier.ports.flatMap((port) => {
    const feed = qualifier.feeds.get(port.name);
    const field = feed?.instance.all('SOURCEFIELD').find(({ name }) => name === feed.port);
    return feed && field ? { port, source: feed.instance, field } : [];
  });
}

function tableOf({ settings, definition }: Instance): { schema?: string; table: string } {
  return {
    schema: settings.get('Owner Name'),
    table: settings.get('Source Table Name') ?? definition?.name ?? '',
  };
}

/** What the query calls a source: its table, or its instance if the table is there twice. */
function aliasOf(source: Instance, sources: readonly Instance[]): string {
  const { table } = tableOf(source);
  return sources.find((one) => sameName(tableOf(one).table, table)) === source
    ? table
    : source.element.name;
}

/** Without a join of the user's, sources are joined by their foreign keys. */
function keyJoins(sources: readonly Instance[]): string[] {
  return sources.flatMap((source) =>
    source.all('SOURCEFIELD').flatMap((field) => {
      const parent = sources.find(
        (one) => one !== source && one.definition?.name === field.get('REFERENCEDTABLE'),
      );
      return parent
        ? `${aliasOf(parent, sources)}.${field.get('REFERENCEDFIELD')} = ${aliasOf(source, sources)}.${field.name}`
        : [];
    }),
  );
}

function together(conditions: readonly (string | undefined)[]): string | undefined {
  const given = conditions
    .map((one) => one?.replace(/^\s*(?:where|and)\s/i, '').trim())
    .filter(Boolean);
  // As in PowerCenter they get no brackets, and a filter may end in ORDER BY.
  return given.length > 0 ? given.join('\nAND ') : undefined;
}

/** The query that PowerCenter would write, where a table and a filter cannot say as much. */
function generatedQuery(
  qualifier: Instance,
  sources: readonly Instance[],
  condition: string | undefined,
): string | undefined {
  const { settings, linkedOutputs } = qualifier;
  const [braces = '', joined] = /\{([^{}]*\bjoin\b[^{}]*)\}/i.exec(condition ?? '') ?? [];
  const [isDistinct, sorted] = [
    settings.isOn('Select Distinct'),
    Number(settings.get('Number Of Sorted Ports')) || 0,
  ];
  if (!joined && !isDistinct && sorted === 0 && !/\border\s+by\b/i.test(condition ?? ''))
    return undefined;
  const reads = readsOf(qualifier).filter(({ port }) => linkedOutputs.has(port.name));
  const columnOf = ({ source, field }: Read): string => `${aliasOf(source, sources)}.${field.name}`;
  const tables = sources
    .filter(
      (source) =>
        !joined?.split(/[^\w$#]+/).some((word) => sameName(word, aliasOf(source, sources))),
    )
    .map((source) => {
      const [{ schema, table }, alias] = [tableOf(source), aliasOf(source, sources)];
      return `${schema ? `${schema}.` : ''}${table}${alias === table ? '' : ` ${alias}`}`;
    });
  const where = together([condition?.replace(braces, '')]);
  return [
    `SELECT ${isDistinct ? 'DISTINCT ' : ''}${reads.map((one) => (one.port.name === one.field.name ? columnOf(one) : `${columnOf(one)} AS ${one.port.name}`)).join(',\n  ')}`,
    `FROM ${[...(joined ? [joined.trim()] : []), ...tables].join(', ')}`,
    ...(where ? [`WHERE ${where}`] : []),
    ...(sorted > 0 ? [`ORDER BY ${reads.slice(0, sorted).map(columnOf).join(', ')}`] : []),
  ].join('\n');
}

function fromDatabase(
  qualifier: Instance,
  sources: readonly [Instance, ...Instance[]],
  conversion: Conversion,
): SourceNode {
  const { settings, linkedOutputs } = qualifier;
  const [first, ...others] = sources;
  const usual = {
    name: first.definition?.get('DBDNAME') || '$Source',
    database: first.definition?.get('DATABASETYPE'),
  };
  const connection = conversion.connection(connectionIn(qualifier.extension) ?? usual);
  if (qualifier.readsSomeRanges)
    throw new Unsupported(
      'A read of some ranges of a key',
      'Use a Source whose filter has the ranges of the partitions.',
    );
  const node = {
    kind: 'source',
    ...qualifier.header,
    connection,
    ...tableOf(first),
    ...scriptsOf(qualifier),
  } as const;
  const reads = readsOf(qualifier);
  const typed = (port: Element): TableColumn => {
    const [type, field] = [conversion.typeOf(port), reads.find((one) => one.port === port)?.field];
    const stored = field && nativeType(field);
    return { name: portName(port.name), type, stored: stored === type ? undefined : stored };
  };
  const condition = together([
    settings.get('User Defined Join') ?? together(keyJoins(sources)),
    settings.get('Source Filter'),
  ]);
  const sql = settings.get('Sql Query') ?? generatedQuery(qualifier, sources, condition);
  if (sql !== undefined)
    return {
      ...node,
      sql,
      byPosition: true,
      columns: qualifier.ports.filter(({ name }) => linkedOutputs.has(name)).map(typed),
    };
  const joins = others.map((source) => {
    const [table, alias] = [tableOf(source), aliasOf(source, sources)];
    return {
      ...table,
      name: alias === table.table ? undefined : alias,
      type: 'inner' as const,
      on: [],
    };
  });
  const filter = condition ?? (joins.length > 0 ? '1 = 1' : undefined);
  const columns = reads.map(({ port, source, field }) => ({
    ...typed(port),
    column: field.name === portName(port.name) ? undefined : field.name,
    key: (source === first && field.get('KEYTYPE').startsWith('PRIMARY')) || undefined,
    of: source === first ? undefined : aliasOf(source, sources),
  }));
  return {
    ...node,
    filter,
    nativeFilter: filter ? true : undefined,
    joins: joins.length > 0 ? joins : undefined,
    columns,
  };
}

/** What a file may have for a port of numbers, where that is more than the port holds. */
function fieldType(field: Element, port: string): string | undefined {
  if (!/int|decimal|double/.test(port)) return undefined;
  if (/^(?:string|char)/.test(nativeType(field))) return 'string';
  return /int/.test(port) ? 'decimal' : undefined;
}

function fromFile(qualifier: Instance, source: Instance, conversion: Conversion): SourceNode {
  const usualName = `${source.definition?.name}.dat`;
  const { format, ...file } = fileToRead(source, conversion, {
    role: 'Source',
    usualName,
    node: qualifier,
  });
  const fields = (source.definition?.inOrder('SOURCEFIELD', 'FIELDNUMBER') ?? []).filter(
    ({ name }) => name !== FILE_NAME_FIELD,
  );
  const endOf = (field: Element): number =>
    field.number('PHYSICALOFFSET') + field.number('PHYSICALLENGTH');
  const columns = readsOf(qualifier).map(({ port, field }): TableColumn => {
    const [name, type] = [portName(port.name), shorter(conversion.typeOf(port), nativeType(field))];
    if (field.name === FILE_NAME_FIELD) return { name, type, fileName: true };
    const place =
      format.kind === 'fixed'
        ? { offset: field.number('PHYSICALOFFSET'), width: field.number('PHYSICALLENGTH') }
        : { position: fields.indexOf(field) + 1 };
    const ownFormat =
      nativeType(field) === 'timestamp' ? dateLayoutOf(field, source)?.dateFormat : undefined;
    const dateFormat =
      type === 'timestamp' ? (ownFormat ?? conversion.session.dateFormat) : undefined;
    return {
      name,
      column: field.name === name ? undefined : field.name,
      type,
      stored: fieldType(field, type),
      ...place,
      dateFormat,
    };
  });
  const rowLength = format.kind === 'fixed' ? Math.max(1, ...fields.map(endOf)) : fields.length;
  return {
    kind: 'source',
    ...qualifier.header,
    ...file,
    format: { ...format, rowLength },
    columns,
  };
}

/** Whether an instance is read or written as a file. One of an application or a mainframe cannot be either. */
export function isFile({ extension, definition, flatFile }: Instance): boolean {
  const [way, database] = [extension?.get('SUBTYPE') ?? '', definition?.get('DATABASETYPE') ?? ''];
  if (/^(?:File|Relational) (?:Reader|Writer)$/.test(way)) return way.startsWith('File');
  if (/^PWX|VSAM|IMS|ADABAS/i.test(database))
    throw new Unsupported(
      'A mainframe file with packed or zoned numbers',
      'Use a fixed-width file, and spell its numbers in an Expression.',
    );
  if (/XML|SAP|Salesforce|PeopleSoft|Siebel|MQ|JMS|Web ?Service/i.test(database))
    throw new Unsupported(
      `A source or target of the type ${database}`,
      'Exchange the rows as JSON or delimited files.',
    );
  return flatFile !== undefined;
}

/** A qualifier and its sources become one Source. */
export function sourceQualifier(qualifier: Instance, conversion: Conversion): Converted {
  const [first, ...others] = sourcesOf(qualifier, conversion);
  if (!first)
    throw new Unsupported('A Source Qualifier without a source', 'Put a Source in its place.');
  return {
    nodes: [
      isFile(first)
        ? fromFile(qualifier, first, conversion)
        : fromDatabase(qualifier, [first, ...others], conversion),
    ],
  };
}
