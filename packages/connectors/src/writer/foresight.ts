import type { TableShape } from '@rowloom/mapping';
import type { Connector } from '../connector.ts';
import { BatchWriter } from './batch-writer.ts';
import { assignedBy, type Changes } from './changes.ts';
import { Staging } from './staging.ts';

/**
 * Fails on the rows that the constraints of their table would refuse. It writes only temporary tables, and locks nothing.
 * @param written the tables, by their names in lower case, that may have other rows by the time of these changes
 */
export async function foreseeRefusals(
  connector: Connector,
  changes: Changes,
  written: ReadonlySet<string>,
): Promise<void> {
  const { plan, batches } = changes;
  if (plan.shape.planned || batches.length === 0) return;
  const losesRows = plan.truncate || batches.some(({ operation }) => operation === 'delete');
  const updated = batches.flatMap((one) => (one.operation === 'update' ? assignedBy(one) : []));
  const settled = (shape: TableShape): TableShape => ({
    ...shape,
    uniqueKeys: shape.uniqueKeys.filter(
      (key) => !losesRows && !key.some((name) => updated.includes(name)),
    ),
    foreignKeys: shape.foreignKeys?.filter(({ parent }) => !written.has(parent.name.toLowerCase())),
  });
  const session = await connector.openWriter(false);
  try {
    await session.begin();
    const writer = new BatchWriter(new Staging(session), () => {});
    for (const batch of batches) await writer.foresee(changes, batch, settled);
  } finally {
    await session.close();
  }
}
