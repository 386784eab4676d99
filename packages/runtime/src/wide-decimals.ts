import {
  columnName,
  isSameTable,
  type Mapping,
  type TableAddress,
  type TableShape,
} from '@rowloom/mapping';
import { formatType } from '@rowloom/values';

/** A source as a template is to see it: with the types that its values need. */
export function widened(shape: TableShape): TableShape {
  return {
    ...shape,
    columns: shape.columns.map((one) => ({ ...one, type: one.needed ?? one.type })),
  };
}

/** Marks those types as the ports' own, and so no change of the table. Returns a note for each. */
export function settleWidened(
  { nodes }: Mapping,
  source: TableAddress,
  shape: TableShape,
): string[] {
  const ports = nodes.flatMap((node) =>
    (node.kind === 'source' || node.kind === 'lookup') && isSameTable(node, source)
      ? node.columns
      : [],
  );
  return shape.columns.flatMap(({ name, type, needed }) => {
    if (!needed) return [];
    for (const port of ports) if (columnName(port) === name) port.stored = formatType(type);
    return `${name} declares no scale, and is read as ${formatType(needed)} for the sake of its first values.`;
  });
}
