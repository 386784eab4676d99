import { didYouMean } from '@rowloom/expression';
import {
  type Analysis,
  type ColumnShape,
  changesToFit,
  columnName,
  creatorOf,
  findByName,
  incrementalSourcesOf,
  inputListsOf,
  inputPorts,
  isQuery,
  isSameTable,
  isTableNode,
  listsAllColumns,
  type TableColumn,
  type TableNode,
  type TableShape,
  tableLabel,
  targetsOf,
  typeOf,
} from '@rowloom/mapping';
import {
  asDecimal,
  canConvert,
  type DataType,
  type Diagnostic,
  familyOf,
  formatType,
  holds,
  isUndeclaredDecimal,
} from '@rowloom/values';

const MOST_NAMED = 12;
/** A double tells apart all numbers of up to this many digits. */
const EXACT_DIGITS = 15;

interface Difference {
  readonly code: string;
  readonly text: string;
  readonly port?: string;
  /** A load could fail by it, or give a wrong result. */
  readonly stops: boolean;
}

/**
 * How a table differs from the columns that a node has for it: an error if that stops a load, or else a note.
 * @param created the table as the mapping would create it, if it would
 */
export function driftOf(
  node: TableNode,
  shape: TableShape,
  analysis: Analysis,
  created?: TableShape,
): Diagnostic | undefined {
  const typeIn = (table: TableShape | undefined, port: TableColumn): string | undefined => {
    const type = findByName(table?.columns ?? [], columnName(port))?.type;
    return type && formatType(type);
  };
  // A database may lack the very type that a run asked for.
  const isAsCreated = (port: TableColumn): boolean =>
    typeIn(created, port) !== undefined && typeIn(created, port) === typeIn(shape, port);
  const all = [
    ...node.columns.flatMap(
      (port) => (!isAsCreated(port) && changeOf(port, node, shape, analysis)) || [],
    ),
    ...additionsTo(node, shape, analysis),
  ];
  const ranked = all.toSorted((a, b) => Number(b.stops) - Number(a.stops));
  const [first] = ranked;
  if (!first) return undefined;
  const texts = [...new Set(ranked.map(({ text }) => text))];
  const more = texts.length > MOST_NAMED ? [`${texts.length - MOST_NAMED} more differ.`] : [];
  const isAdded = all.some(({ code }) => code === 'new-column');
  const backfill = isAdded && incrementalSourcesOf(analysis).length > 0;
  const advice = backfill
    ? "Refresh the node's columns. The load is incremental, so once a new column is linked, backfill the older rows with a full run (--full)."
    : "Refresh the node's columns.";
  return {
    code: first.code,
    severity: first.stops ? 'error' : 'note',
    message: [...texts.slice(0, MOST_NAMED), ...more, advice].join(' '),
    node: node.name,
    port: texts.length === 1 ? first.port : undefined,
    field: 'columns',
  };
}

function ownerOf(node: TableNode): string {
  return isQuery(node) ? 'The query' : tableLabel(node);
}

function isUsed(port: TableColumn, node: TableNode, analysis: Analysis): boolean {
  return (
    node.kind !== 'target' ||
    inputPorts(analysis, node.name).some(({ name, from }) => name === port.name && from)
  );
}

function changeOf(
  port: TableColumn,
  node: TableNode,
  shape: TableShape,
  analysis: Analysis,
): Difference | undefined {
  const name = columnName(port);
  const column = findByName(shape.columns, name);
  if (!column) {
    const known = node.columns.map(columnName);
    const others = shape.columns.map((one) => one.name).filter((one) => !known.includes(one));
    const text = `${ownerOf(node)} has no column ${name}.${didYouMean(name, others)}`;
    return { code: 'unknown-column', text, port: port.name, stops: isUsed(port, node, analysis) };
  }
  const [type, designed] = [typeOf(port.type), typeOf(port.stored ?? port.type)];
  const fits = canConvert(type, column.type);
  if (fits && (column.untyped || formatType(designed) === formatType(column.type)))
    return undefined;
  const where = isQuery(node) ? 'the query' : tableLabel(node);
  const harms = !fits || misleads(node, port, column.type, analysis);
  // An earlier run may have created the column wider.
  if (!harms && holds(column.type, type) && creatorOf(targetsOf(analysis), node)) return undefined;
  return {
    code: 'type-changed',
    text: `${name} is ${formatType(column.type)} in ${where}, but ${formatType(fits ? designed : type)} here.`,
    port: port.name,
    stops: harms && isUsed(port, node, analysis),
  };
}

/**
 * Whether a load would go on, and be wrong. A target fits values to the types that its table has now,
 * and most that a port cannot hold make a bad row, so other changes need not stop it.
 */
function misleads(node: TableNode, port: TableColumn, now: DataType, analysis: Analysis): boolean {
  // PowerCenter's ports never had the types of their columns, and its loads were written for that.
  if (node.kind === 'target' || analysis.conversions) return false;
  const type = typeOf(port.type);
  if (isMisread(type, now)) return true;
  const isOwnCopy = targetsOf(analysis).some((target) => isSameTable(target, node));
  if (!isOwnCopy || (isUndeclaredDecimal(now) && type.kind === 'decimal')) return false;
  // What the column now rounds would differ from its copy in every run.
  if (changesToFit(type, now)) return true;
  const isFittedToOld = [...analysis.nodes.values()].some((one) =>
    inputListsOf(one.node).some(({ inputs }) => inputs.some((input) => input.type === port.type)),
  );
  return isFittedToOld && changesToFit(now, type);
}

/** Text such as 007 loses its spelling as a number, and a long number its last digits as a double. */
function isMisread(port: DataType, column: DataType): boolean {
  if (column.kind === 'string') return familyOf(port) === 'number';
  const isExact = column.kind === 'decimal' || column.kind === 'bigint';
  return port.kind === 'double' && isExact && asDecimal(column).precision > EXACT_DIGITS;
}

function additionsTo(node: TableNode, shape: TableShape, analysis: Analysis): Difference[] {
  const nodes = [...analysis.nodes.values()].map((one) => one.node).filter(isTableNode);
  const written = nodes.find(({ name }) => name === node.name);
  if (shape.planned || !written || !listsAllColumns(nodes, written)) return [];
  // A source with joins picks among the columns of its tables.
  if (written.kind === 'source' && written.joins?.length) return [];
  const known = new Set(node.columns.map((port) => findByName(shape.columns, columnName(port))));
  const flags = analysis.nodes.get(node.name)?.flags;
  const inserts =
    node.kind === 'target' && (node.updateElseInsert === true || (flags?.has('insert') ?? true));
  const differenceOf = ({ name, nullable, hasDefault }: ColumnShape): Difference => {
    const stops = inserts && !nullable && !hasDefault;
    const text = `${ownerOf(node)} has a new column ${name}${stops ? ', which is NOT NULL and gets no value' : ''}.`;
    return { code: stops ? 'required-column' : 'new-column', text, stops };
  };
  return shape.columns
    .filter((column) => !known.has(column) && !(column.generated && node.kind === 'target'))
    .map(differenceOf);
}
