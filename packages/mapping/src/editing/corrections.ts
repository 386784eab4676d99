import { formatType } from '@rowloom/values';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import { findByName, type TableShape } from '../table-shape.ts';

/**
 * The ports of a file whose type or spelling is not the proposed one.
 * @param proposed absent if the file cannot be read as it is set, so that any port may be corrected
 */
export function correctedPorts(
  ports: readonly TableColumn[],
  proposed: TableShape | undefined,
): TableColumn[] {
  const isCorrected = (port: TableColumn): boolean => {
    const column = findByName(proposed?.columns ?? [], columnName(port));
    const spelling = port.dateFormat ?? port.decimal ?? port.thousands;
    return !column || formatType(column.type) !== port.type || spelling !== undefined;
  };
  return ports.filter(isCorrected).map((port) => ({ ...port }));
}

/** Gives the ports that still read the same column their types and spellings back. */
export function restoreCorrections(
  ports: readonly TableColumn[],
  corrected: readonly TableColumn[],
): void {
  for (const old of corrected) {
    const port = ports.find((one) => one.name === old.name && columnName(one) === columnName(old));
    const { type, stored, dateFormat, decimal, thousands } = old;
    if (port) Object.assign(port, { type, stored, dateFormat, decimal, thousands });
  }
}
