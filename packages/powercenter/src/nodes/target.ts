import { sameName } from '@rowloom/expression';
import { FIRST_ORDER, type TableColumn, type TargetNode, WRITE_FLAGS } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { dateLayoutOf, formatToWrite } from '../flat-file.ts';
import { type Converted, type Instance, portName } from '../instance.ts';
import { connectionIn } from '../session.ts';
import { nativeType } from '../types.ts';
import { scriptsOf } from './scripts.ts';
import { isFile } from './source.ts';
import { Unsupported } from './unsupported.ts';

const TRUNCATE = /^truncate\s+(?:table\s+)?(?:([\w$#]+)\.)?([\w$#]+)\s*;?$/i;

type Written = Omit<TargetNode, 'kind' | 'name'>;

function columnOf(field: Element): TableColumn {
  const name = portName(field.name);
  return { name, column: name === field.name ? undefined : field.name, type: nativeType(field) };
}

function fieldsOf({ definition }: Instance): Element[] {
  return definition?.inOrder('TARGETFIELD', 'FIELDNUMBER') ?? [];
}

function followsStrategy(instance: Instance): boolean {
  const reached = new Set([instance]);
  for (const one of reached) for (const feed of one.feeds.values()) reached.add(feed.instance);
  const types = [...reached].flatMap((one) => [
    one.type,
    ...one.all('INSTANCE').map((inner) => inner.get('TRANSFORMATION_TYPE')),
  ]);
  return types.includes('Update Strategy');
}

function toFile(target: Instance, conversion: Conversion): Written {
  const { settings } = target;
  if (settings.says('Output Type', 'Command'))
    throw new Unsupported(
      'Output to a command',
      'Write a file with a Target, and run the command in a task after it.',
    );
  if (
    settings.says('Header Options', 'Use header command output') ||
    settings.get('Footer Command')
  )
    throw new Unsupported(
      'A header or a footer from a command',
      'Write the rows with a Target, and add those lines in a Command task after it.',
    );
  const format = formatToWrite(target);
  const columns = fieldsOf(target).map((field) => {
    const column = columnOf(field);
    const isDate = /^(?:date|timestamp)/.test(column.type);
    const { width = field.number('PRECISION'), dateFormat = conversion.session.dateFormat } =
      (isDate && dateLayoutOf(field, target)) || {};
    return {
      ...column,
      width: format.kind === 'fixed' ? width : undefined,
      dateFormat: isDate ? dateFormat : undefined,
    };
  });
  const naming = fieldsOf(target).find(
    (field) => field.is('ISFILENAMEFIELD') && target.feeds.has(field.name),
  );
  const namePort = naming && portName(naming.name);
  const isFlagged = followsStrategy(target);
  const isForced = isFlagged && conversion.session.forcedFlag !== undefined;
  return {
    connection: conversion.setting.harvest.fileConnection,
    table: namePort
      ? '*'
      : conversion.fileName(
          target,
          '$PMTargetFileDir',
          settings.get('Output file directory'),
          settings.get('Output filename') ?? `${target.element.name.toLowerCase()}.out`,
        ),
    format,
    namePort,
    append: settings.isOn('Append if Exists'),
    quoting: format.quote ? 'text' : undefined,
    hashHeader: format.header || undefined,
    treatRowsAs: isForced ? 'insert' : undefined,
    reflag: isFlagged && !isForced ? { update: 'insert', delete: 'insert' } : undefined,
    columns,
  };
}

/** A row whose operation the Session has switched off is rejected. */
function flagSettings(
  target: Instance,
  conversion: Conversion,
): Pick<TargetNode, 'treatRowsAs' | 'reflag' | 'updateElseInsert'> {
  const { settings } = target;
  const isFlagged = followsStrategy(target);
  const flag = conversion.session.forcedFlag ?? (isFlagged ? undefined : 'insert');
  const updateElseInsert = settings.isOn('Update else Insert');
  const insert = settings.isOff('Insert') && 'reject';
  const unchanged = updateElseInsert ?? !settings.isOff('Update as Update');
  const becomes = {
    insert,
    update: settings.isOn('Update as Insert')
      ? (insert ?? 'insert')
      : unchanged
        ? undefined
        : 'reject',
    delete: settings.isOff('Delete') && 'reject',
  } as const;
  const changes = WRITE_FLAGS.filter((one) => becomes[one] && (flag ?? one) === one).map((one) => [
    one,
    becomes[one],
  ]);
  return {
    treatRowsAs: flag === 'insert' && !isFlagged ? undefined : flag,
    reflag: changes.length > 0 ? Object.fromEntries(changes) : undefined,
    updateElseInsert: flag === 'insert' ? undefined : updateElseInsert,
  };
}

function toTable(target: Instance, conversion: Conversion): Written {
  const { settings, definition } = target;
  const table = settings.get('Target Table Name') ?? definition?.name ?? '';
  const connection = conversion.connection(connectionIn(target.extension) ?? { name: '$Target' });
  const { preSql, postSql } = scriptsOf(target);
  const [, schema, emptied = ''] = TRUNCATE.exec(preSql?.replace(/["[\]]/g, '') ?? '') ?? [];
  // An export does not say which schema a connection has, unless its name does.
  const own = settings.get('Table Name Prefix')?.split('.') ?? [
    connection,
    ...connection.split('_'),
  ];
  const isEmptied =
    sameName(emptied, table) && (schema === undefined || own.some((one) => sameName(one, schema)));
  return {
    connection,
    schema: settings.get('Table Name Prefix'),
    table,
    truncate: isEmptied || settings.isOn('Truncate target table option'),
    updateOverride: settings.get('Update Override'),
    preSql: isEmptied ? undefined : preSql,
    postSql,
    ...flagSettings(target, conversion),
    columns: fieldsOf(target).map((field) => ({
      ...columnOf(field),
      notNull: field.get('NULLABLE') === 'NOTNULL' || undefined,
      key: field.get('KEYTYPE').startsWith('PRIMARY') || undefined,
    })),
  };
}

export function targetDefinition(target: Instance, conversion: Conversion): Converted {
  const order =
    conversion.definition
      .all('TARGETLOADORDER')
      .find((one) => one.get('TARGETINSTANCE') === target.element.name)
      ?.number('ORDER') ?? 0;
  const written = isFile(target) ? toFile(target, conversion) : toTable(target, conversion);
  return {
    nodes: [
      {
        kind: 'target',
        ...target.header,
        ...written,
        loadOrder: order > FIRST_ORDER ? order : undefined,
      },
    ],
  };
}
