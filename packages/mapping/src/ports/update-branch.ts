import type { Analysis } from '../analysis/resolved.ts';
import { nodeNamed } from '../editing/edit-nodes.ts';
import { takenPortNames } from '../editing/edit-ports.ts';
import type { Graph, Mapping } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import { formatEnd, MAIN_GROUP, type PortRef } from '../links.ts';
import { isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { flagOf, NEVER, NEW_ROWS } from './change-test.ts';

/** A graph, with the places of its cards if it has them. */
export type DrawnGraph = Graph & Partial<Pick<Mapping, 'layout'>>;

const CHANGED_ROWS = 'CHANGED';
const [CARD_ACROSS, CARD_DOWN] = [240, 160];

/** The feeds of the columns, if a dimension gets all from a Router's only group and never updates. */
function insertedOnly(
  graph: Graph,
  analysis: Analysis,
  target: TargetNode,
  columns: readonly string[],
): Map<string, PortRef> | undefined {
  const { validFrom, validTo, currentFlag, version } = target.history ?? {};
  const updates = graph.nodes.some(
    (one) =>
      one.kind === 'target' &&
      isSameTable(one, target) &&
      (one.updateElseInsert || analysis.nodes.get(one.name)?.flags?.has('update')),
  );
  if (!target.history || updates || (validFrom ?? validTo ?? currentFlag ?? version))
    return undefined;
  const wanted = new Set([...target.history.key, ...columns]);
  const feeds = (analysis.nodes.get(target.name)?.inputs[0]?.ports ?? []).flatMap(
    ({ name, from }) =>
      wanted.has(name) && from?.group === NEW_ROWS ? [[name, from] as const] : [],
  );
  return feeds.length === wanted.size ? new Map(feeds) : undefined;
}

/**
 * A type 1 dimension that had only its key to load has no way for changed rows. This adds one that
 * overwrites some columns, with a test that is yet to compare them, and returns its target.
 */
export function addUpdateBranch(
  graph: DrawnGraph,
  analysis: Analysis,
  inserts: TargetNode,
  columns: readonly string[],
): TargetNode | undefined {
  const feeds = insertedOnly(graph, analysis, inserts, columns);
  const [first] = feeds?.values() ?? [];
  const router = first && nodeNamed(graph, first.node);
  if (!feeds || router?.kind !== 'router' || router.groups.length !== 1) return undefined;
  const flags = flagOf(graph, analysis, router.name, router.groups[0]?.condition)?.node;
  if (!flags) return undefined;
  const link = (from: PortRef, node: string, port: string): void =>
    void graph.links.push({
      from: formatEnd(from),
      to: formatEnd({ node, group: MAIN_GROUP, port }),
    });

  const test = freeName('is_changed', [...takenPortNames(flags), ...takenPortNames(router)]);
  flags.outputs.push({ name: test, expression: NEVER });
  router.inputs.push({ name: test });
  router.groups.push({ name: CHANGED_ROWS, condition: test });
  link({ node: flags.name, group: MAIN_GROUP, port: test }, router.name, test);

  const taken = graph.nodes.map(({ name }) => name);
  const [strategy, name] = [freeName('upd_update', taken), freeName('tgt_update', taken)];
  const { connection, schema, table, createTable, history } = inserts;
  const keyed = inserts.columns.map((one) => ({
    ...one,
    key: history?.key.includes(one.name) || undefined,
  }));
  const updates: TargetNode = {
    kind: 'target',
    name,
    connection,
    schema,
    table,
    createTable,
    columns: keyed,
  };
  const inputs = [...feeds.keys()].map((column) => ({ name: column }));
  graph.nodes.push(
    { kind: 'updateStrategy', name: strategy, expression: 'DD_UPDATE', inputs },
    updates,
  );
  for (const [column, from] of feeds) {
    link({ ...from, group: CHANGED_ROWS }, strategy, column);
    link({ node: strategy, group: MAIN_GROUP, port: column }, name, column);
  }
  placeBelowAll(graph, inserts.name, [name, strategy]);
  return updates;
}

/** @param names from right to left, starting below the card `above` */
function placeBelowAll({ layout = {} }: DrawnGraph, above: string, names: readonly string[]): void {
  const x = layout[above]?.x ?? 0;
  const y = Math.max(0, ...Object.values(layout).map((place) => place.y)) + CARD_DOWN;
  for (const [at, name] of names.entries()) layout[name] = { x: x - at * CARD_ACROSS, y };
}
