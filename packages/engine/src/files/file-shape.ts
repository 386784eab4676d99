import {
  badFile,
  bindingOf,
  type Expectation,
  type Folder,
  filesNamed,
  isJson,
  propose,
} from '@rowloom/connectors';
import {
  type ColumnShape,
  type FileField,
  type FileFormat,
  type FileLayout,
  fileFieldsOf,
  fileLayoutOf,
  formatOfName,
  type ReadSettings,
  type TableColumn,
  type TableShape,
} from '@rowloom/mapping';
import { STRING } from '@rowloom/values';
import { directRead } from './direct-read.ts';
import { withTable } from './open-table.ts';

/** A file whose first rows are not fit to be read directly is not tried. */
const TRIED_ROWS = 1000;

export interface FileRequest {
  readonly table: string;
  /** What is settled already. The rest is proposed. */
  readonly format?: Partial<FileFormat>;
  /** Those that are in the file keep their names and types. */
  readonly columns?: readonly TableColumn[];
  /** Those of the columns, for a fixed-width file that has none yet. */
  readonly widths?: readonly number[];
}

function shapeOf(
  name: string,
  fields: readonly FileField[],
  file: FileLayout,
  enforced = false,
): TableShape {
  const plain = {
    nullable: true,
    hasDefault: false,
    generated: false,
    searchable: false,
    limits: [],
  };
  const columns = fields.map(({ name, type }): ColumnShape => ({ ...plain, name, type, enforced }));
  return { name, columns, primaryKey: [], uniqueKeys: [], file };
}

/** For running with: the columns of a node that the first of its files has, and any others that this has. */
export async function shapeToRead(folder: Folder, node: ReadSettings): Promise<TableShape> {
  const layout = fileLayoutOf(node);
  const [first] = await filesNamed(folder, node.table, layout.settings);
  return withTable(folder, first, layout, async (file, table) => {
    if (isJson(table)) return shapeOf(node.table, layout.fields, layout);
    if (table.names.length === 0) throw badFile(`${file.name} is empty.`);
    const places = bindingOf(table, layout.fields);
    const found = layout.fields.filter(({ fileName }, at) => fileName || places[at] !== -1);
    const others = table.names
      .filter((name, at) => !places.includes(at) && name !== `column${at + 1}`)
      .map((name) => ({ name, type: STRING }));
    const direct = found.length === places.length && (await directRead(file, table, layout));
    const isDirect = direct && (await direct.vouch(TRIED_ROWS));
    return shapeOf(node.table, [...found, ...others], layout, Boolean(isDirect));
  });
}

async function proposedShape(
  folder: Folder,
  name: string,
  first: string,
  given: Expectation,
): Promise<TableShape> {
  const proposal = await withTable(folder, first, given, (file, table) =>
    propose(file, table, given),
  );
  return shapeOf(name, proposal.fields, proposal);
}

/** For designing with: the format and the columns that fit the first of some files. */
export async function shapeToDesign(
  folder: Folder,
  { table, format = {}, columns = [], widths }: FileRequest,
): Promise<TableShape> {
  const [first] = await filesNamed(folder, table, format);
  const settings = { ...format, kind: format.kind ?? formatOfName(first).kind };
  const given = { settings, fields: fileFieldsOf(columns), widths };
  const shape = await proposedShape(folder, table, first, given);
  const isOpen = settings.kind === 'delimited' && !format.kind && !format.delimiter;
  if (!isOpen || shape.columns.length > 1 || /\.[ct]sv(\.gz)?$/i.test(first)) return shape;
  const fixed = await proposedShape(folder, table, first, {
    ...given,
    settings: { ...settings, kind: 'fixed' },
  });
  return fixed.columns.length > 1 ? fixed : shape;
}
