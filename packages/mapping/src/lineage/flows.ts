import { foldName, type Typed, typedParts } from '@rowloom/expression';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import { formatEnd, groupKey, MAIN_GROUP, type PortRef } from '../links.ts';
import { NEW_LOOKUP_ROW } from '../nodes/dynamic-lookup.ts';
import { formulasOf, kindOf } from '../nodes/index.ts';
import { generatedKeyPort, occurrencePort } from '../nodes/normalizer.ts';
import { RANKINDEX } from '../nodes/rank.ts';
import { DEFAULT_GROUP } from '../nodes/router.ts';
import { sortKeysOf } from '../nodes/sorter.ts';
import { queryReads } from './query-reads.ts';

/** A port, or the rows of a group. Variables and a lookup's columns are on the side `out`. */
export interface Point extends PortRef {
  readonly side: 'in' | 'out' | 'rows';
}

export interface Flow {
  readonly from: Point;
  readonly to: Point;
  /** It only decides which rows pass or match. */
  readonly decides: boolean;
}

export function pointKey(point: Point): string {
  return `${point.side} ${formatEnd(point)}`;
}

export function rowsOf(node: string, group: string = MAIN_GROUP): Point {
  return { side: 'rows', node, group, port: '' };
}

function ownPort(node: string, port: string): Point {
  return { side: 'out', node, group: MAIN_GROUP, port };
}

function flowsOfNode({ node, inputs, outputs, expressions }: ResolvedNode): Flow[] {
  const { name } = node;
  const flows: Flow[] = [];
  const add = (from: readonly Point[], to: readonly Point[], decides = false): void => {
    for (const start of from) for (const end of to) flows.push({ from: start, to: end, decides });
  };
  const arriving = new Map<string, Point[]>();
  const rows =
    outputs.length > 0 ? outputs.map((group) => rowsOf(name, group.name)) : [rowsOf(name)];
  const feeders = new Map<string, Point>();
  for (const { name: group, ports } of inputs)
    for (const { name: port, from } of ports) {
      const point: Point = { side: 'in', node: name, group, port };
      arriving.set(port, [...(arriving.get(port) ?? []), point]);
      if (!from) continue;
      add([{ ...from, side: 'out' }], [point]);
      feeders.set(groupKey(from), rowsOf(from.node, from.group));
      if (node.kind === 'target') add(rows, [point], true);
    }
  add([...feeders.values()], rows, true);
  const named = (...ports: readonly string[]): Point[] =>
    ports.flatMap((port) => arriving.get(port) ?? ownPort(name, port));

  const read = (typed: Typed, to: readonly Point[], decides: boolean): void => {
    const parts = [...typedParts(typed)];
    const calls = parts.filter((part) => part.kind === 'lookup');
    const keys = new Set(calls.flatMap(({ args }) => args.flatMap((arg) => [...typedParts(arg)])));
    for (const part of parts)
      if (part.kind === 'port') add(named(part.name), to, decides || keys.has(part));
    for (const call of calls) {
      add([ownPort(call.node, call.returns)], to, decides);
      add(
        (call.keys ?? []).map((key) => ownPort(call.node, key)),
        to,
        true,
      );
    }
  };
  const columns = node.kind === 'lookup' ? node.columns.map((one) => ownPort(name, one.name)) : [];
  const codes = new Map(formulasOf(node).map(({ field, text }) => [field, text]));
  for (const [field, typed] of expressions) {
    const [list, port = ''] = field.split('.');
    if (list === 'outputs' || list === 'variables') read(typed, [ownPort(name, port)], false);
    else if (list === 'groups')
      read(typed, [rowsOf(name, port), rowsOf(name, DEFAULT_GROUP)], true);
    else if (list !== 'defaults') read(typed, node.kind === 'lookup' ? columns : rows, true);
  }
  for (const { name: group, ports } of outputs)
    for (const { name: port, carries } of ports) {
      const carried = arriving.get(carries ?? '') ?? [];
      add(
        carried.filter((one) => node.kind !== 'mapplet' || one.group === group),
        [{ side: 'out', node: name, group, port }],
      );
    }

  if (node.kind === 'source' || node.kind === 'lookup') {
    const native = node.nativeFilter
      ? [...codes].flatMap(([field, text]) =>
          field === 'sql' ? [] : (foldName(text).match(/[\p{L}\p{N}_$#]+/gu) ?? []),
        )
      : [];
    const tested = node.columns.filter((one) => native.includes(foldName(one.column ?? one.name)));
    add(named(...tested.map((one) => one.name)), node.kind === 'lookup' ? columns : rows, true);
  }
  if (node.kind === 'lookup') {
    const keys = named(
      ...node.conditions.flatMap(({ input, column }) => [input, column]),
      ...(node.orderBy ? [node.orderBy] : []),
    );
    add(keys, [...columns, ...(node.onMultiple === 'all' ? rows : [])], true);
    if (node.dynamic) add(keys, named(NEW_LOOKUP_ROW), true);
    for (const { input, column } of node.dynamic?.associations ?? [])
      add(named(input), named(column, NEW_LOOKUP_ROW));
  } else if (node.kind === 'source') {
    const joined = (node.joins ?? []).flatMap(({ on }) =>
      on.flatMap(({ left, right }) => [left, right]),
    );
    add(named(...joined, ...(node.load?.changedAt ? [node.load.changedAt] : [])), rows, true);
  } else if (node.kind === 'normalizer') {
    for (const field of node.fields) {
      add(named(...field.occurrences), named(field.name));
      add(rows, named(occurrencePort(field.name), generatedKeyPort(field.name)), true);
    }
  } else if (node.kind === 'sql') {
    const all = [...arriving.values()].flat();
    const reads = queryReads(
      node.query,
      all,
      node.ports.map((one) => one.name),
    );
    for (const [port, from] of reads.values) add(from, [ownPort(name, port)]);
    add(reads.deciding, rows, true);
  } else if (node.kind === 'sorter') {
    add(named(...sortKeysOf(node).map(({ port }) => port)), rows, true);
  } else if (node.kind !== 'target') {
    add(named(...(kindOf(node).portsUsed?.(node) ?? [])), rows, true);
    if (node.kind === 'rank') add(named(node.by), named(RANKINDEX));
  }
  return flows;
}

/** Every step by which one port bears on another. Mapplets are followed if the analysis has their nodes. */
export function flowsOf({ nodes }: Pick<Analysis, 'nodes'>): Flow[] {
  return [...nodes.values()].flatMap(flowsOfNode);
}
