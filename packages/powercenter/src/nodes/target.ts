import { sameName } from '@rowloom/expression';
import { FIRST_ORDER, type TableColumn, type TargetNode, WRITE_FLAGS } from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { dateLayoutOf, formatToWrite } from '../flat-file.ts';
import { type Converted, type Instance, portName } from '../instance.ts';
import { connectionIn } from '../session.ts';
import { nativeType } from '../types.ts';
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

/** The expressions of the Update Strategies that the rows of an instance have passed. */
function strategiesBefore(instance: Instance): string[] {
  const reached = new Set([instance]);
  for (const one of reached) for (const feed of one.feeds.values()) reached.add(feed.instance);
  return [...reached].flatMap(({ settings }) => settings.get('Update Strategy Expression') ?? []);
}

/** The flag that the Session gives to every row, unless it is data driven. */
function forcedFlag({ session }: Conversion): TargetNode['treatRowsAs'] {
  return WRITE_FLAGS.find((flag) => session.settings.says('Treat source rows as', flag));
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
    conversion.check(target, 'A command wrote a header or a footer, which the file now lacks.');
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
  const strategies = strategiesBefore(target);
  const rejects =
    !forcedFlag(conversion) && strategies.some((text) => /\bDD_REJECT\b|\b3\b/i.test(text));
  return {
    connection: conversion.setting.harvest.fileConnection,
    table: namePort
      ? '*'
      : conversion.fileName(
          target,
          settings.get('Output file directory'),
          settings.get('Output filename') ?? `${target.element.name.toLowerCase()}.out`,
        ),
    format,
    namePort,
    append: settings.isOn('Append if Exists'),
    quoting: format.quote ? 'text' : undefined,
    hashHeader: format.header || undefined,
    treatRowsAs: strategies.length > 0 && !rejects ? 'insert' : undefined,
    columns,
  };
}

function flagSettings(
  target: Instance,
  conversion: Conversion,
): Pick<TargetNode, 'treatRowsAs' | 'updateElseInsert'> {
  const { settings } = target;
  const isFlagged = strategiesBefore(target).length > 0;
  const flag = forcedFlag(conversion) ?? (isFlagged ? undefined : 'insert');
  const [asInsert, elseInsert] = [
    settings.isOn('Update as Insert'),
    settings.isOn('Update else Insert'),
  ];
  const isOff = {
    insert: settings.isOff('Insert'),
    update: !asInsert && !elseInsert && settings.isOff('Update as Update'),
    delete: settings.isOff('Delete'),
  };
  const mayCome = (one: keyof typeof isOff, code: number): boolean =>
    flag
      ? flag === one
      : strategiesBefore(target).some(
          (text) =>
            new RegExp(`\\bDD_${one}\\b|^${code}$`, 'i').test(text) || !/DD_|^\d$/i.test(text),
        );
  if (
    WRITE_FLAGS.some((one, code) => isOff[one] && mayCome(one, code)) ||
    (asInsert && !flag && mayCome('update', 1))
  )
    throw new Unsupported(
      'A target that refuses or changes some flags',
      'Use a Target, and give the rows their final flags in an Update Strategy.',
    );
  if (flag === 'insert' || (flag === 'update' && asInsert))
    return { treatRowsAs: isFlagged ? 'insert' : undefined };
  return { treatRowsAs: flag, updateElseInsert: elseInsert };
}

function toTable(target: Instance, conversion: Conversion): Written {
  const { settings, definition } = target;
  const table = settings.get('Target Table Name') ?? definition?.name ?? '';
  const connection = conversion.connection(connectionIn(target.extension) ?? { name: '$Target' });
  const preSql = settings.get('Pre SQL');
  const [, schema, emptied = ''] = TRUNCATE.exec(preSql?.replace(/["[\]]/g, '') ?? '') ?? [];
  // An export does not say which schema a connection has, unless its name does.
  const own = settings.get('Table Name Prefix')?.split('.') ?? [
    connection,
    ...connection.split('_'),
  ];
  const isEmptied =
    sameName(emptied, table) && (schema === undefined || own.some((one) => sameName(one, schema)));
  const flags = flagSettings(target, conversion);
  conversion.addScripts(connection, isEmptied ? undefined : preSql, settings.get('Post SQL'));
  return {
    connection,
    schema: settings.get('Table Name Prefix'),
    table,
    truncate: isEmptied || settings.isOn('Truncate target table option'),
    updateOverride: settings.get('Update Override'),
    ...flags,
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
