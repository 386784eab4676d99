import { isDeepStrictEqual } from 'node:util';
import {
  type ColumnShape,
  columnsFromShape,
  isFlat,
  type SourceNode,
  settleFile,
  type TableAddress,
  type TableShape,
} from '@rowloom/mapping';
import { fields, sql } from '@rowloom/sql';
import {
  type DataType,
  familyOf,
  formatType,
  present,
  RowloomError,
  STRING,
} from '@rowloom/values';
import { describeTable } from '../browse.ts';
import type { Computation } from '../computation.ts';
import { type Environment, settingsIn } from '../environment.ts';
import type { FileRequest } from '../files/file-shape.ts';
import type { Both, Pairing } from './pairing.ts';
import { isPlaced, namesakeOf } from './pairing.ts';

export type Side = TableAddress & Pick<FileRequest, 'format' | 'widths'>;

function describeSide(side: Side, environment: Environment): Promise<TableShape> {
  return describeTable({ ...side, settings: settingsIn(environment, side.connection) });
}

/**
 * Whether a first line of text alone is a header. The other side decides, since a row that were taken
 * for a header would not be compared.
 */
function startsWithHeader(own: TableShape, other: TableShape): boolean {
  const [names, others] = [own, other].map(({ columns }) => columns.map(({ name }) => name));
  if (isPlaced(other)) return false;
  if (!other.file?.isHeaderAssumed) return own.columns.some((one) => namesakeOf(one, other));
  if (isDeepStrictEqual(names, others)) return true;
  throw new RowloomError(
    'ambiguous',
    `${own.name} and ${other.name} start with other lines, which may be headers or rows. Say which they are (--header or --no-header).`,
  );
}

export async function describeSides(
  sides: Both<Side>,
  environment: Environment,
): Promise<Both<TableShape>> {
  const first = [
    await describeSide(sides[0], environment),
    await describeSide(sides[1], environment),
  ] as const;
  const settled = async (side: Side, own: TableShape, other: TableShape): Promise<TableShape> =>
    side.format?.header === undefined && own.file?.isHeaderAssumed && !startsWithHeader(own, other)
      ? describeSide({ ...side, format: { ...side.format, header: false } }, environment)
      : own;
  return [await settled(sides[0], first[0], first[1]), await settled(sides[1], first[1], first[0])];
}

/** Between two of them, a guess at how each spells its values could hide a difference. */
function areFlatFiles(shapes: Both<TableShape>): boolean {
  return shapes.every(({ file }) => file && isFlat(file.settings.kind));
}

function isTyped({ file }: TableShape): boolean {
  return file === undefined || file.settings.kind === 'parquet';
}

/** A file of text is read with the types of the other side, so that 007 stays a code or becomes a number. */
export function typesOf(pair: Both<ColumnShape>, shapes: Both<TableShape>): Both<DataType> {
  if (areFlatFiles(shapes)) return [STRING, STRING];
  const [a, b] = [pair[0].type, pair[1].type];
  const [isA, isB] = shapes.map(isTyped);
  if (familyOf(a) === familyOf(b) || (isA && isB)) return [a, b];
  const lent = (type: DataType): DataType => (type.kind === 'string' ? STRING : type);
  if (isA) return [a, lent(a)];
  return isB ? [lent(b), b] : [STRING, STRING];
}

export function sourceOf(
  { connection }: Side,
  shapes: Both<TableShape>,
  { pairs }: Pairing,
  at: 0 | 1,
): SourceNode {
  const { file, schema, name: table } = shapes[at];
  if (file?.doubt && !areFlatFiles(shapes)) throw new RowloomError('ambiguous', file.doubt);
  const shape = {
    ...shapes[at],
    columns: pairs.map((pair) => ({ ...pair[at], type: typesOf(pair, shapes)[at] })),
  };
  const columns = columnsFromShape(shape).map(({ name, column }, place) => ({
    name,
    column,
    type: formatType(present(shape.columns[place]).type),
  }));
  const source: SourceNode = {
    kind: 'source',
    name: at === 0 ? 'new' : 'old',
    connection,
    schema,
    table,
    columns,
  };
  settleFile(source, file && { ...file, settings: { ...file.settings, leadingZeros: true } });
  return source;
}

/** A row that cannot be split into its values could pass for equal. */
export async function refuseBrokenRows(computation: Computation): Promise<void> {
  for (const { id, columns, ordinal } of computation.stage.reads) {
    const { name } = columns.find(({ remark }) => remark === 'problem') ?? {};
    if (name === undefined) continue;
    const [[problem] = []] = await computation.rows(id, {
      columns: fields(name),
      where: sql.notNull(sql.column(name)),
      orderBy: fields(ordinal),
      limit: 1,
    });
    if (problem) throw new RowloomError('bad-row', `${problem}.`);
  }
}
