import { outputOf } from '../file-output/output.ts';
import type { TableNode } from '../nodes/index.ts';
import type { ReadSettings } from '../nodes/table-settings.ts';
import { formatOfName, hasHeader } from './file-format.ts';

/** How to read the file that a node reads or writes. */
export function storedFormOf(node: TableNode): Pick<ReadSettings, 'format' | 'columns'> {
  if (node.kind !== 'target') return { format: node.format, columns: node.columns };
  const { format, fields } = outputOf(node);
  const columns = fields.map(({ name, offset, width }, at) => ({
    name: `port${at}`,
    column: name,
    type: 'string',
    ...(format.kind === 'fixed' && width > 0 && { offset, width }),
  }));
  return { format: { ...format, header: hasHeader(format) }, columns };
}

/** For a node whose connection is missing, and so cannot tell. */
export function seemsFile({ table, format }: TableNode): boolean {
  const hasEnding =
    formatOfName(table).kind !== 'delimited' || /\.([ctp]sv|tab|txt|dat|gz)$/i.test(table);
  return format !== undefined || hasEnding;
}
