import { sameName } from '@rowloom/expression';
import {
  type DynamicSettings,
  freeName,
  type InputSetting,
  type LookupNode,
  NEW_LOOKUP_ROW,
  type OutputSetting,
} from '@rowloom/mapping';
import type { Conversion } from '../conversion.ts';
import type { Element } from '../element.ts';
import { dateLayoutOf, fileToRead } from '../flat-file.ts';
import { type Converted, has, type Instance, inTwoSteps, portName } from '../instance.ts';
import { connectionIn } from '../session.ts';
import { declaredDecimal, isDecimal } from '../types.ts';
import { type Comparison, comparisonsIn, makeComparable, portCalled } from './conditions.ts';
import { Unsupported } from './unsupported.ts';

const POLICIES = ['first', 'last', 'all', 'error'] as const;
const SEQUENCE = 'Sequence-ID';

type Column = LookupNode['columns'][number];
type Read = Pick<
  LookupNode,
  'connection' | 'schema' | 'table' | 'format' | 'sql' | 'filter' | 'nativeFilter'
>;

function isColumn(port: Element): boolean {
  return has(port, 'LOOKUP');
}

function fromDatabase(lookup: Instance, conversion: Conversion): Read {
  const { settings } = lookup;
  const [, schema, table = ''] =
    /^(?:(.+)\.)?(.*)$/s.exec(settings.get('Lookup table name') ?? '') ?? [];
  const named = connectionIn(lookup.extension) ?? {
    name:
      settings.get('Connection Information') ?? settings.get('Location Information') ?? '$Target',
  };
  const sql = settings.get('Lookup Sql Override');
  const filter = sql === undefined ? settings.get('Lookup Source Filter') : undefined;
  return {
    connection: conversion.connection(named),
    schema,
    table,
    sql,
    filter,
    nativeFilter: filter ? true : undefined,
  };
}

function fromFile(lookup: Instance, conversion: Conversion): Read {
  const usualName = `${lookup.settings.get('Lookup table name') ?? lookup.name}.dat`;
  return fileToRead(lookup, conversion, { role: 'Lookup source', usualName, node: lookup });
}

function columnsOf(lookup: Instance, { format }: Read, conversion: Conversion): Column[] {
  return lookup.ports.filter(isColumn).map((port) => {
    const { name, type, default: fallback } = conversion.inputOf(port);
    const column = {
      name,
      column: name === port.name ? undefined : port.name,
      type,
      default: fallback,
    };
    if (!format) return { ...column, stored: isDecimal(port) ? declaredDecimal(port) : undefined };
    const dateFormat =
      type === 'timestamp'
        ? (dateLayoutOf(port, lookup)?.dateFormat ?? conversion.session.dateFormat)
        : undefined;
    return {
      ...column,
      dateFormat,
      width: format.kind === 'fixed' ? port.number('PRECISION') : undefined,
    };
  });
}

/** @param computed gets the expressions from which columns take their values */
function dynamicOf(
  lookup: Instance,
  comparisons: readonly Comparison[],
  computed: OutputSetting[],
): DynamicSettings {
  const { settings } = lookup;
  const free = lookup.ports.filter(
    (port) => isColumn(port) && !comparisons.some(({ left }) => sameName(left, port.name)),
  );
  const feederOf = (port: Element): string => port.get('REF_FIELD') || port.get('EXPRESSION');
  const generated = free.find((port) => sameName(feederOf(port), SEQUENCE));
  const associations = free
    .filter((port) => port !== generated && feederOf(port) !== '')
    .map((port) => {
      const input = lookup.ports.find(
        (one) => has(one, 'INPUT') && sameName(one.name, feederOf(port)),
      );
      const taken = [...lookup.ports, ...computed].map(({ name }) => name);
      const name = input ? portName(input.name) : freeName(`new_${port.name}`, taken);
      if (!input) computed.push({ name, expression: feederOf(port) });
      return {
        column: portName(port.name),
        input: name,
        ignoreNull: port.is('IGNORE_NULL_INPUTS') || undefined,
        ignoreInComparison: port.is('IGNORE_IN_COMPARE') || undefined,
      };
    });
  return {
    insertElseUpdate: settings.isOn('Insert Else Update'),
    updateElseInsert: settings.isOn('Update Else Insert'),
    oldValues: settings.isOn('Output Old Value On Update'),
    updateCondition: settings.says('Update Dynamic Cache Condition', 'TRUE')
      ? undefined
      : settings.get('Update Dynamic Cache Condition'),
    generatedKey: generated && portName(generated.name),
    associations,
  };
}

function checkCache(lookup: Instance, conversion: Conversion): void {
  if (lookup.settings.isOff('Lookup caching enabled'))
    conversion.check(
      lookup,
      'It had no cache, and so could see rows that its own run had written. It now sees the table as it was before.',
    );
  if (lookup.settings.isOn('Lookup cache persistent'))
    conversion.check(lookup, 'It kept its cache from run to run, and now reads the table in each.');
}

export function lookupProcedure(lookup: Instance, conversion: Conversion): Converted {
  const { settings, ports, linkedOutputs } = lookup;
  if (settings.says('Source Type', 'Source Qualifier'))
    throw new Unsupported('A lookup on a pipeline', 'Use a Lookup on the table, or a Joiner.');
  const read = settings.says('Source Type', 'Flat File')
    ? fromFile(lookup, conversion)
    : fromDatabase(lookup, conversion);
  checkCache(lookup, conversion);
  const comparisons = comparisonsIn(settings.get('Lookup condition'));
  const inputs = ports
    .filter((port) => has(port, 'INPUT') && !isColumn(port))
    .map((port) => conversion.inputOf(port));
  const all = columnsOf(lookup, read, conversion);
  const conditions = comparisons.map(({ left, operator, right }) => {
    const [column, input] = [portCalled(left, all), portCalled(right, inputs)];
    makeComparable(column, input);
    return { column: column?.name ?? left, operator, input: input?.name ?? right };
  });
  const returned = lookup.isWired ? undefined : ports.find((port) => has(port, 'RETURN'));
  const returns = returned && portName(returned.name);
  const outputs: OutputSetting[] = [];
  const dynamic = settings.isOn('Dynamic Lookup Cache') && dynamicOf(lookup, comparisons, outputs);
  // PowerCenter reads only these, so the table or the query need have no others.
  const used = new Set([
    returns,
    ...[...linkedOutputs].map(portName),
    ...conditions.map(({ column }) => column),
  ]);
  const columns =
    read.format || (dynamic && !read.sql) ? all : all.filter(({ name }) => used.has(name));
  const policy = settings.get('Lookup policy on multiple match')?.toLowerCase().split(' ') ?? [];
  const onMultiple = POLICIES.find((one) => policy.includes(one)) ?? 'any';
  const bare = <Port extends { default?: string }>(port: Port): Port =>
    returns ? { ...port, default: undefined } : port;
  const isNewRow = (name: string): boolean =>
    ports.some((port) => port.name === name && has(port, 'DYNLOOKUP'));
  const looking = (ports: InputSetting[]): LookupNode => ({
    kind: 'lookup',
    ...lookup.header,
    ...read,
    conditions,
    // For a table the setting is there too, and does nothing.
    ignoreCase: read.format && settings.isOff('Case Sensitive String Comparison'),
    onMultiple,
    returns,
    dynamic,
    inputs: ports,
    columns: columns.map(bare),
  });
  const converted =
    outputs.length > 0
      ? inTwoSteps(
          {
            kind: 'expression',
            name: conversion.nodeName(`${lookup.name}_values`),
            inputs,
            outputs,
          },
          looking,
          [...inputs, ...outputs],
        )
      : { nodes: [looking(inputs.map(bare))] };
  return { ...converted, output: (port) => lookup.end(isNewRow(port) ? NEW_LOOKUP_ROW : port) };
}
