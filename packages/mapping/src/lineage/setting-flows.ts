import { foldName } from '@rowloom/expression';
import { NEW_LOOKUP_ROW } from '../nodes/dynamic-lookup.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import type { LookupNode } from '../nodes/lookup.ts';
import { generatedKeyPort, occurrencePort } from '../nodes/normalizer.ts';
import { RANKINDEX } from '../nodes/rank.ts';
import { sortKeysOf } from '../nodes/sorter.ts';
import type { SourceNode } from '../nodes/source.ts';
import { columnName, filtersOf } from '../nodes/table-settings.ts';
import { wordsOf } from './native-sql.ts';
import { type NodeFlows, ownPort } from './node-flows.ts';
import { queryReads } from './query-reads.ts';

function namedInNativeFilter(node: SourceNode | LookupNode): string[] {
  const filters = node.nativeFilter ? filtersOf(node) : [];
  const words = wordsOf(filters.map(({ text }) => text).join(' '));
  return node.columns.filter((one) => words.has(foldName(columnName(one)))).map(({ name }) => name);
}

function addLookupFlows(node: LookupNode, at: NodeFlows): void {
  const keys = at.named(
    ...node.conditions.flatMap(({ input, column }) => [input, column]),
    ...(node.orderBy ? [node.orderBy] : []),
    ...namedInNativeFilter(node),
  );
  at.decide(keys, at.named(...node.columns.map(({ name }) => name)));
  if (node.onMultiple === 'all') at.decide(keys);
  if (node.dynamic) at.decide(keys, at.named(NEW_LOOKUP_ROW));
  for (const { input, column } of node.dynamic?.associations ?? [])
    at.feed(at.named(input), at.named(column, NEW_LOOKUP_ROW));
}

/** Adds the flows that a node has by its settings other than expressions. */
export function addSettingFlows(node: MappingNode, at: NodeFlows): void {
  if (node.kind === 'lookup') {
    addLookupFlows(node, at);
  } else if (node.kind === 'source') {
    const joined = (node.joins ?? []).flatMap(({ on }) =>
      on.flatMap(({ left, right }) => [left, right]),
    );
    const cursor = node.load?.changedAt ? [node.load.changedAt] : [];
    const key = node.columns.flatMap((one) => (node.uniqueKey && one.key ? one.name : []));
    at.decide(at.named(...joined, ...cursor, ...key, ...namedInNativeFilter(node)));
  } else if (node.kind === 'normalizer') {
    for (const { name, occurrences } of node.fields) {
      at.feed(at.named(...occurrences), at.named(name));
      at.decide(at.rows, at.named(occurrencePort(name), generatedKeyPort(name)));
    }
  } else if (node.kind === 'sql') {
    const { values, deciding } = queryReads(
      node.query,
      at.inputs,
      node.ports.map(({ name }) => name),
    );
    for (const [port, from] of values) at.feed(from, [ownPort(node.name, port)]);
    at.decide(deciding);
  } else if (node.kind === 'sorter') {
    at.decide(at.named(...sortKeysOf(node).map(({ port }) => port)));
  } else {
    at.decide(at.named(...(kindOf(node).portsUsed?.(node) ?? [])));
    if (node.kind === 'rank') at.feed(at.named(node.by), at.named(RANKINDEX));
  }
}
