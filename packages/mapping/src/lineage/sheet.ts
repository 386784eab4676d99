import { MAIN_GROUP } from '../links.ts';
import { formulasOf, type MappingNode } from '../nodes/index.ts';
import { DEFAULT_GROUP } from '../nodes/router.ts';
import { columnName, filtersOf, tableLabel } from '../nodes/table-settings.ts';
import { columnPortsOf } from './column-lineage.ts';
import { type Point, pointKey, rowsOf } from './flows.ts';
import type { PortLineage } from './port-lineage.ts';

export const SHEET_HEADINGS = {
  target: 'Target',
  table: 'Target table',
  column: 'Target column',
  type: 'Type',
  key: 'Key',
  sourceTables: 'Source tables',
  sourceColumns: 'Source columns',
  transformation: 'Transformation',
  conditions: 'Conditions',
};

export type SheetRow = Record<keyof typeof SHEET_HEADINGS, string>;

function conditionsAt(node: MappingNode, group: string): string[] {
  switch (node.kind) {
    case 'source':
      return [
        ...filtersOf(node).map(({ text }) => text),
        ...(node.joins ?? []).map(
          ({ type, table, on }) =>
            `${type} join ${table} on ${on.map(({ left, right }) => `${left} = ${right}`).join(' AND ')}`,
        ),
        ...(node.load?.type === 'incremental'
          ? [`only rows with a new ${node.load.changedAt}`]
          : []),
      ];
    case 'filter':
      return [node.condition];
    case 'router':
      return node.groups.flatMap(({ name, condition }) =>
        group === DEFAULT_GROUP ? `not ${name} (${condition})` : name === group ? condition : [],
      );
    case 'joiner':
      return [
        `${node.join} join on ${node.conditions.map(({ master, detail }) => `${master} = ${detail}`).join(' AND ')}`,
      ];
    case 'aggregator':
      return [`one row for ${node.groupBy.join(', ') || 'all'}`];
    case 'rank':
      return [`${node.bottom ? 'bottom' : 'top'} ${node.count} by ${node.by}`];
    case 'sorter':
      return node.distinct ? ['distinct rows'] : [];
    case 'updateStrategy':
      return [`flagged ${node.expression}`];
    case 'sql':
      return [node.query];
    default:
      return [];
  }
}

/** A row for each column of each target instance. */
export function sheetOf(mapping: string, lineage: PortLineage): SheetRow[] {
  const { nodes } = lineage.analysis;
  const columns = columnPortsOf(mapping, lineage);
  const codes = new Map(
    [...nodes].flatMap(([name, { written }]) =>
      formulasOf(written).map(({ field, text }) => [`${name} ${field}`, text] as const),
    ),
  );
  const stepsAt = ({ node: name, port, side }: Point): string[] => {
    const node = nodes.get(name)?.written;
    const fallback = codes.get(`${name} defaults.${port}`);
    const code = codes.get(`${name} outputs.${port}`) ?? codes.get(`${name} variables.${port}`);
    const steps = [
      ...(code ? [`${port} = ${code}`] : []),
      ...(fallback ? [`${port} defaults to ${fallback}`] : []),
    ];
    if (side === 'in') return steps;
    if (node?.kind === 'sequence') return [`${name}.${port}`];
    if (node?.kind === 'sql') return [`${port} from the query of ${name}`];
    if (node?.kind === 'normalizer')
      return node.fields.flatMap((one) =>
        one.name === port ? `${port} = each of ${one.occurrences.join(', ')}` : [],
      );
    if (node?.kind !== 'lookup' || !node.columns.some((one) => one.name === port)) return steps;
    const tests = [
      ...node.conditions.map(({ column, operator, input }) => `${column} ${operator} ${input}`),
      ...filtersOf(node).map(({ text }) => `(${text})`),
    ];
    return [`${port} looked up in ${tableLabel(node)} where ${tests.join(' AND ')}`, ...steps];
  };
  const lines = (texts: readonly string[]): string => [...new Set(texts)].join('\n');
  return [...nodes.values()].flatMap(({ node }): SheetRow[] => {
    if (node.kind !== 'target') return [];
    const conditions = lineage
      .follow(rowsOf(node.name), 'upstream')
      .reverse()
      .flatMap(({ point }) => {
        const passed = point.side === 'rows' ? nodes.get(point.node)?.written : undefined;
        return passed
          ? conditionsAt(passed, point.group).map((text) => `${passed.name}: ${text}`)
          : [];
      });
    return node.columns.map((column) => {
      const way = lineage
        .follow({ side: 'in', node: node.name, group: MAIN_GROUP, port: column.name }, 'upstream')
        .flatMap(({ point, decides }) => (decides ? [] : point))
        .reverse();
      const sources = way.flatMap((point) => columns.get(pointKey(point))?.use.column ?? []);
      return {
        target: node.name,
        table: `${node.connection}:${tableLabel(node)}`,
        column: columnName(column),
        type: column.type,
        key: column.key ? 'yes' : '',
        sourceTables: lines(sources.map((one) => one.slice(0, one.lastIndexOf('.')))),
        sourceColumns: lines(sources.map((one) => one.slice(one.indexOf(':') + 1))),
        transformation: way.length === 0 ? 'Not loaded' : lines(way.flatMap(stepsAt)) || 'Direct',
        conditions: lines(conditions),
      };
    });
  });
}
