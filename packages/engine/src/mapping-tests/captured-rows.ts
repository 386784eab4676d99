import { DATABASE_MISSING, type Folder } from '@rowloom/connectors';
import { sameName } from '@rowloom/expression';
import {
  type Analysis,
  CAPTURE_LIMITS,
  columnName,
  exactCell,
  exactRows,
  fileLayoutOf,
  filtersOf,
  findByName,
  type GivenRows,
  groupKey,
  type PortRef,
  type Preview,
  type TableShape,
  type TestTable,
  typeOf,
} from '@rowloom/mapping';
import { fields, fromNative, fromTable, Printer, type Scalar, select, sql } from '@rowloom/sql';
import { type Cell, codeOf, formatCount, present, RowloomError, STRING } from '@rowloom/values';
import { describeIn } from '../catalogue.ts';
import { readFileRows } from '../files/file-rows.ts';
import type { Reader, Readers } from '../readers.ts';
import { type Search, searchesOf } from './searches.ts';

export interface CapturedRows {
  readonly given: GivenRows;
  /** The table has more rows than these. */
  readonly isPart: boolean;
}

function previewedValues({ nodes }: Preview, ref: PortRef): Cell[] {
  const { columns = [], rows = [] } = nodes.find(({ node }) => node === groupKey(ref)) ?? {};
  const at = columns.findIndex(({ name }) => name === ref.port);
  return rows.map(({ values }) => values[at] ?? null);
}

function conditionOf(search: Search, shape: TableShape, preview: Preview): Scalar {
  const tests = search.map(({ column, among }) => {
    const type = typeOf(column.type);
    const subject = sql.column(present(findByName(shape.columns, columnName(column))).name);
    const values = [...new Set(previewedValues(preview, among))];
    const literals = values.flatMap((value) => {
      const text = value === null || value.includes('\0') ? undefined : exactCell(value, type);
      return text === undefined ? [] : sql.literal(text, type.kind === 'string' ? STRING : type);
    });
    const compared = type.kind === 'string' ? sql.cast(subject, STRING) : subject;
    return sql.or([
      literals.length > 0 ? sql.among(compared, literals) : sql.FALSE,
      ...(values.includes(null) ? [sql.isNull(subject)] : []),
    ]);
  });
  return tests.length > 0 ? sql.and(tests) : sql.TRUE;
}

/** SQLite holds a decimal as a double, whose last bits are noise. Its connector's reads take that off. */
function denoised(rows: Cell[][], shape: TableShape, names: readonly string[]): Cell[][] {
  const isInexact = names.map((name) => {
    const { type, enforced } = present(findByName(shape.columns, name));
    return type.kind === 'decimal' && type.precision <= 15 && !enforced;
  });
  const rounded = (cell: Cell): Cell =>
    cell !== null && /^-?\d+\.\d+$/.test(cell) ? Number(cell).toPrecision(15) : cell;
  return rows.map((row) => row.map((cell, at) => (isInexact[at] ? rounded(cell) : cell)));
}

/** Takes from a real database the rows of one table that a test needs. */
export class TableCapture {
  readonly #table: TestTable;
  readonly #analysis: Analysis;
  readonly #preview: Preview;

  constructor(table: TestTable, analysis: Analysis, preview: Preview) {
    this.#table = table;
    this.#analysis = analysis;
    this.#preview = preview;
  }

  async rows(readers: Readers): Promise<CapturedRows> {
    const { kind, nodes, targets } = this.#table;
    if (kind === 'query' && nodes[0].kind === 'source') return this.#sampled();
    const folder = readers.folder(nodes[0].connection);
    if (folder) return this.#fromFile(folder);
    return readers
      .with(nodes[0].connection, (reader) => this.#fromDatabase(reader))
      .catch((error) => {
        const isMissing = codeOf(error) === 'unknown-table' || codeOf(error) === DATABASE_MISSING;
        if (isMissing && targets.some((node) => node.createTable)) return this.#captured([], false);
        throw error;
      });
  }

  /** A small table is taken whole, with the rows that filters drop. */
  async #fromDatabase(reader: Reader): Promise<CapturedRows> {
    const { nodes } = this.#table;
    const shape = await describeIn(reader, nodes[0]);
    const first = await this.#select(reader, shape, sql.TRUE, CAPTURE_LIMITS.source + 1);
    if (first.length <= CAPTURE_LIMITS.source) return this.#captured(first, false, shape);
    const searches = nodes.flatMap((node) => searchesOf(node, this.#analysis));
    const whole = this.#analysis.nodes.get(nodes[0].name)?.bound;
    if (searches.length === 1 && whole?.kind === 'source' && !whole.joins?.length)
      return this.#sampled();
    const conditions = searches.map((search) => conditionOf(search, shape, this.#preview));
    const wanted = sql.or([sql.FALSE, ...conditions]);
    const rows = await this.#select(reader, shape, wanted, CAPTURE_LIMITS.table + 1);
    if (rows.length <= CAPTURE_LIMITS.table) return this.#captured(rows, true, shape);
    throw this.#tooMany();
  }

  /** A file cannot be searched, so a lookup needs all of it. */
  async #fromFile(folder: Folder): Promise<CapturedRows> {
    const { nodes, columns } = this.#table;
    const readers = nodes.filter((node) => node.kind !== 'target');
    const isSampled = readers.every(({ kind }) => kind === 'source');
    const limit = isSampled ? CAPTURE_LIMITS.source : CAPTURE_LIMITS.table;
    const first = present(readers[0]);
    // Only a plan reads dates by a format, so those come from the preview.
    const hasFormats = readers.some((node) => node.columns.some(({ dateFormat }) => dateFormat));
    if (hasFormats && isSampled) return this.#sampled();
    const fields = readers.flatMap((node) => fileLayoutOf(node).fields);
    const layout = {
      ...fileLayoutOf(first),
      fields: columns.map(({ name }) => present(fields.find((one) => sameName(one.name, name)))),
    };
    const range = { offset: 0, limit, countsUpTo: limit };
    const { rows, total } = await readFileRows(folder, first.table, layout, range);
    if (total > limit && !isSampled) throw this.#tooMany();
    return this.#captured(rows, total > limit);
  }

  #tooMany(): RowloomError {
    const { nodes, name } = this.#table;
    const message = `More than ${formatCount(CAPTURE_LIMITS.table)} rows of ${name} matter to the sample, which is too many for a test. Filter what is read, or write the rows by hand.`;
    return new RowloomError('too-many-rows', message, { node: nodes[0].name });
  }

  async #select(
    reader: Reader,
    shape: TableShape,
    wanted: Scalar,
    limit: number,
  ): Promise<Cell[][]> {
    const { kind, nodes, columns } = this.#table;
    const [node] = nodes;
    const isQuery = kind === 'query' && node.kind !== 'target';
    const filters = isQuery ? filtersOf(node).filter(({ isSql }) => isSql) : [];
    const names = columns.flatMap(({ name }) => findByName(shape.columns, name)?.name ?? []);
    const query = select({
      columns: fields(...names),
      from: isQuery && node.sql !== undefined ? fromNative({ text: node.sql }) : fromTable(shape),
      where: sql.and([...filters.map(({ text }) => sql.native(text)), wanted]),
      orderBy: node.kind === 'source' ? [] : fields(...shape.primaryKey),
      limit,
    });
    const rows = await reader.query(new Printer(reader.dialect).query(query));
    const all = columns.map(({ name }) => name);
    return exactRows({ columns: names, rows: denoised(rows, shape, names) }, this.#table, all);
  }

  #sampled(): CapturedRows {
    const { kind, nodes, columns } = this.#table;
    const [node] = nodes;
    const shown = present(this.#preview.nodes.find((one) => one.node === node.name));
    const ports = columns.map(({ name }) => {
      const port = node.columns.find((one) => columnName(one) === name || one.name === name);
      return shown.columns.findIndex((one) => one.name === port?.name);
    });
    const rows = shown.rows.map(({ values }) => ports.map((at) => values[at] ?? null));
    return this.#captured(rows, kind !== 'query' || rows.length === CAPTURE_LIMITS.source);
  }

  #captured(rows: Cell[][], isPart: boolean, shape?: TableShape): CapturedRows {
    const columns = this.#table.columns.map(({ name }) => name);
    return { given: { primaryKey: shape && this.#ownKey(shape), columns, rows }, isPart };
  }

  /** Absent if the key of the targets is what the table holds unique. */
  #ownKey(shape: TableShape): string[] | undefined {
    const { targets, primaryKey, columns } = this.#table;
    const within = (names: readonly string[], all: readonly string[]): boolean =>
      names.every((name) => all.some((one) => sameName(one, name)));
    const known = columns.map(({ name }) => name);
    const real = within(shape.primaryKey, known) ? [...shape.primaryKey] : [];
    const isAssumed = (key: readonly string[]): boolean =>
      key.length === primaryKey.length && within(key, primaryKey);
    return targets.length === 0 || [real, ...shape.uniqueKeys].some(isAssumed) ? undefined : real;
  }
}
