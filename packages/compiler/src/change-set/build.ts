import { filtersOf, flagsByKey, upstreamOf } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import {
  BIGINT,
  BOOLEAN,
  formatType,
  groupBy,
  INTEGER,
  present,
  RowloomError,
  STRING,
} from '@rowloom/values';
import { exactText, shownText } from '../lowering/to-text.ts';
import type {
  ChangeColumn,
  ChangeSet,
  Definition,
  Instance,
  RefusedTable,
  Relation,
} from '../plan.ts';
import type { StageDraft } from '../stage-draft.ts';
import { definitionOf } from './definition.ts';
import {
  bitLiteral,
  FIELD,
  identityFields,
  isInstance,
  isOperation,
  OPERATION,
  TURNS,
} from './fields.ts';
import { foldKeys, type KeyedInstances, resolveUpserts } from './fold.ts';
import { historyOf } from './history.ts';
import type { InstanceDraft } from './instance.ts';
import { leavingOut, refusedTable } from './left-out.ts';
import { isOverridden, overrideOf } from './override.ts';
import { sourceOrder } from './source-order.ts';

/** Each instance of a table is one bit of a JavaScript integer. */
const MAX_INSTANCES = 30;

type Drafts = readonly [InstanceDraft, ...InstanceDraft[]];

/** The rows that reach the instances of one table. */
interface Arrivals {
  readonly drafts: Drafts;
  readonly columns: readonly ChangeColumn[];
  readonly instances: readonly Instance[];
  readonly rows: Relation;
}

export function buildChangeSets(
  draft: StageDraft,
  skipsBadRows = false,
): {
  changeSets: ChangeSet[];
  refused: RefusedTable;
  clockPrecision: number;
} {
  const tables = groupBy(draft.instances, (instance) => instance.tableKey);
  const precisions = draft.instances
    .flatMap((instance) => instance.columns)
    .flatMap(({ isClock, value }) =>
      isClock && value.type.kind === 'timestamp' ? [value.type.precision] : [],
    );
  const arrivals = [...tables.values()].map((drafts) => arrivalsOf(drafts, draft));
  const refused = refusedTable(draft);
  const withoutBad = skipsBadRows ? leavingOut(draft, refused) : undefined;
  return {
    changeSets: arrivals.map((one) =>
      changeSetOf({ ...one, rows: withoutBad?.(one.rows) ?? one.rows }, draft),
    ),
    refused,
    clockPrecision: Math.min(6, ...precisions),
  };
}

function arrivalsOf(drafts: Drafts, draft: StageDraft): Arrivals {
  const { graph } = draft;
  const [{ node }] = drafts;
  if (drafts.length > MAX_INSTANCES) {
    throw new RowloomError(
      'too-many-instances',
      `A table has at most ${MAX_INSTANCES} instances.`,
      { node: node.name },
    );
  }
  const truncate = drafts.some((one) => one.node.truncate);
  const columns = [
    ...groupBy(
      drafts.flatMap((one) => one.columns),
      ({ column }) => column,
    ),
  ].map(([column, [first, ...others]]) => {
    // Instances may bring different types to a numeric column that declares none. Text holds them all.
    const isMixed = others.some(
      ({ value }) => formatType(value.type) !== formatType(first.value.type),
    );
    return {
      ...graph.column(column, isMixed ? STRING : first.value.type),
      column,
      stored: first.stored,
    };
  });
  const instances = drafts.map((one, index) => instanceOf(one, 2 ** index, drafts, draft));
  const parts = drafts.map((one, index) => rowsOf(one, 2 ** index, columns, truncate, draft));

  graph.node = drafts[0].node.name;
  const arrived = graph.union(parts);
  for (const [index, { stream }] of drafts.entries())
    draft.countAs(stream.base, graph.filter(arrived, isInstance([present(instances[index])])));
  if (drafts.some((one) => one.error)) {
    const rows = graph.filter(arrived, sql.notNull(sql.column(FIELD.error)));
    draft.badRows.push({ nodes: drafts.map((one) => one.node.name), rows });
  }
  return { drafts, columns, instances, rows: arrived };
}

function changeSetOf({ drafts, columns, instances, rows }: Arrivals, draft: StageDraft): ChangeSet {
  const { graph } = draft;
  const [{ node, table, shape }] = drafts;
  graph.node = node.name;
  let arrived = rows;
  const keyed = keyedInstances(drafts, instances, columns, draft);
  for (const group of keyed.filter(({ upserts }) => upserts))
    arrived = resolveUpserts(graph, arrived, group);
  const start = graph.project(graph.filter(arrived, sql.not(isOperation('reject'))), [
    { name: FIELD.instances, type: BIGINT, value: sql.column(FIELD.instance) },
    { name: FIELD.optional, type: BOOLEAN, value: sql.FALSE },
    { name: FIELD.lastOrigin, type: INTEGER, value: sql.column(FIELD.origin) },
    { name: FIELD.lastRow, type: BIGINT, value: sql.column(FIELD.row) },
  ]);
  const overridden = isOverridden(instances);
  const folded = keyed.reduce(
    (given, group) => foldKeys(graph, given, group, columns),
    overridden ? graph.filter(start, sql.not(overridden)) : start,
  );
  return {
    connection: node.connection,
    table,
    create: shape.planned ? definitionOf(drafts, draft.analysis) : undefined,
    shape,
    history: historyOf(drafts[0], draft.analysis),
    truncate: drafts.some((one) => one.node.truncate),
    guarded: !drafts.some((one) => one.node.allowMassDelete),
    fullSources: fullSourcesOf(drafts, draft),
    columns,
    instances,
    arrived,
    net: overridden ? graph.union([folded, graph.filter(start, overridden)]) : folded,
  };
}

function rowsOf(
  instance: InstanceDraft,
  bit: number,
  columns: readonly ChangeColumn[],
  truncate: boolean,
  { graph }: StageDraft,
): Relation {
  const { stream, operation } = instance;
  const values = new Map(instance.columns.map(({ column, value }) => [column, value]));
  const scalarOf = ({ column, type }: ChangeColumn): Scalar => {
    const value = values.get(column);
    if (!value) return sql.nothing(type);
    return type.kind === 'string' ? exactText(value.scalar, value.type) : value.scalar;
  };
  const turns = TURNS.map((code, turn) => ({
    when: sql.equal(operation, sql.integer(code)),
    result: sql.integer(turn),
  }));
  const fields: Definition[] = [
    ...identityFields(stream.identity),
    { name: FIELD.operation, type: INTEGER, value: operation },
    { name: FIELD.turn, type: INTEGER, value: sql.cases(turns, sql.integer(turns.length)) },
    { name: FIELD.instance, type: BIGINT, value: bitLiteral(bit) },
    {
      name: FIELD.present,
      type: BOOLEAN,
      value: (!truncate && instance.keyIsPresent) || sql.FALSE,
    },
    { name: FIELD.error, type: STRING, value: instance.error ?? sql.nothing(STRING) },
    ...columns.map((column) => ({ name: column.name, type: column.type, value: scalarOf(column) })),
  ];
  graph.node = instance.node.name;
  return graph.project(stream.relation(), fields);
}

function instanceOf(
  instance: InstanceDraft,
  bit: number,
  all: Drafts,
  draft: StageDraft,
): Instance {
  const { node, key, shape, flags } = instance;
  const stamped = (one: InstanceDraft): string[] =>
    one.columns
      .filter(({ isClock, value }) => isClock && value.type.kind !== 'date')
      .map(({ column }) => column);
  const starts = [...new Set(all.filter((one) => one.flags.has('insert')).flatMap(stamped))];
  const isSearchable = shape.columns.every(
    ({ name, searchable, enforced }) => searchable || enforced || !key.includes(name),
  );
  const ends = flags.has('update') ? stamped(instance) : [];
  return {
    node: node.name,
    bit,
    sets: instance.columns.map(({ column }) => column),
    key,
    indexedKey:
      isSearchable &&
      shape.uniqueKeys.some((unique) => unique.every((column) => key.includes(column))),
    override: overrideOf(instance),
    closes: ends.some((column) => !starts.includes(column))
      ? starts.filter((column) => !ends.includes(column))
      : [],
    retires: node.retires === true,
    rejects: flags.has('reject') ? rejectsOf(instance, draft) : undefined,
  };
}

/** A row is often rejected because it does not fit, so its values are kept as they arrived. */
function rejectsOf(
  { node, stream, operation, columns }: InstanceDraft,
  { graph }: StageDraft,
): Instance['rejects'] {
  graph.node = node.name;
  const texts = columns.map(({ column, stored, given }) => ({
    stored,
    ...graph.define(column, STRING, shownText(given.scalar, given.type)),
    column,
  }));
  const rejected = graph.filter(
    stream.relation(),
    sql.equal(operation, sql.integer(OPERATION.reject)),
  );
  return {
    rows: graph.project(rejected, [...identityFields(stream.identity), ...texts]),
    columns: texts.map(({ value: _, ...column }) => column),
  };
}

/** The instances that share a key, wherever one of them may update or delete by it. */
function keyedInstances(
  drafts: Drafts,
  instances: readonly Instance[],
  columns: readonly ChangeColumn[],
  draft: StageDraft,
): KeyedInstances[] {
  const pairs = drafts.map((one, index) => ({
    ...one,
    flags: flagsByKey(one.node, one.flags),
    instance: present(instances[index]),
  }));
  return [...groupBy(pairs, ({ key }) => JSON.stringify(key.toSorted())).values()]
    .filter((group) => group.some(({ flags }) => flags.has('update') || flags.has('delete')))
    .map((group) => ({
      key: columns.filter(({ column }) => group[0].key.includes(column)),
      instances: group.map(({ instance }) => instance),
      updaters: group.filter(({ flags }) => flags.has('update')).map(({ instance }) => instance),
      upserts: group.some(({ keyIsPresent }) => keyIsPresent),
      ordered: sourceOrder(
        draft,
        group.map(({ stream }) => stream.identity.origin),
      ),
    }));
}

function fullSourcesOf(drafts: Drafts, draft: StageDraft): Relation[] {
  const before = upstreamOf(
    draft.analysis.nodes,
    drafts.map(({ node }) => node.name),
  );
  const sources = draft.reads.filter(({ node, role }) => role === 'source' && before.has(node));
  return sources.flatMap(({ id, node: name }) => {
    const node = draft.analysis.nodes.get(name)?.node;
    if (node?.kind !== 'source' || node.load?.type === 'incremental') return [];
    const filterIsJoin = node.joins?.some(({ on }) => on.length === 0);
    return filtersOf(node).length === 0 || filterIsJoin ? id : [];
  });
}
