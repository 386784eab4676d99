import { type ChangeSet, FIELD } from '@rowloom/compiler';
import type { Batch } from '@rowloom/connectors';
import { defaultFlag, REFERENCE_SAMPLE } from '@rowloom/mapping';
import { quoteName, quoteText } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { changesOf } from '../changes.ts';
import type { Computation } from '../computation.ts';
import { cellName, givenRows, storedRows } from '../plans/stored-rows.ts';
import type { Trial } from './trial.ts';

/** Beside `origin` and `row`. An update or a delete that finds no row has one line, without a column. */
export const CELL = { node: 'node', column: 'name', old: 'old', value: 'value' } as const;

const IDENTITY = [FIELD.origin, FIELD.row].map(quoteName).join(', ');

function differences({ shape }: ChangeSet, { instance, sets }: Batch, pairs: string): string {
  const cells = shape.columns.flatMap(({ name }, at) =>
    sets.includes(name)
      ? `{'name': ${quoteText(name)}, 'old': ${cellName(at)}, 'value': new_${cellName(at)}}`
      : [],
  );
  const differing = `list_filter([${cells.join(', ')}], lambda cell: cell.old IS DISTINCT FROM cell.value)`;
  return `SELECT ${IDENTITY}, ${quoteText(instance.node)}, unnest(${differing}, recursive := true) FROM ${pairs} WHERE id IS NOT NULL`;
}

/**
 * Makes a table of the cells in which rows differ from what their targets have now. A row that
 * updates one row and inserts another, as for a new version, is compared with that one in both.
 * @param wanted the targets to compare at
 */
export async function changedCells(
  { readers, analysis }: Trial,
  computation: Computation,
  wanted: ReadonlySet<string>,
  { isSample, withDeletes }: { readonly isSample: boolean; readonly withDeletes?: boolean },
): Promise<string> {
  const { executor, stage } = computation;
  const table = executor.newName();
  const texts = Object.values(CELL).map((name) => `${quoteName(name)} TEXT`);
  await executor.run(
    `CREATE TABLE ${table} (${quoteName(FIELD.origin)} INTEGER, ${quoteName(FIELD.row)} BIGINT, ${texts.join(', ')})`,
  );
  for (const plan of stage.changeSets) {
    const nodes = plan.instances.map(({ node }) => node);
    const mayUpdate = nodes.some((node) => {
      const flags = analysis.nodes.get(node)?.flags;
      return (
        flags?.has('update') || (withDeletes && flags?.has('delete')) || isUpdating(analysis, node)
      );
    });
    if (plan.truncate || !mayUpdate || !nodes.some((node) => wanted.has(node))) continue;
    const changes = { ...(await changesOf(computation, plan)), bad: 0, room: 0 };
    const updates = changes.batches.filter(({ operation, instance }) =>
      operation === 'update' ? !instance.override : withDeletes && operation === 'delete',
    );
    if (updates.length === 0) continue;
    const stored = await storedRows(
      { ...changes, batches: updates },
      computation,
      readers,
      isSample ? REFERENCE_SAMPLE : undefined,
    );
    const given = ({ sets, where }: Batch): string =>
      `(${givenRows(plan, computation, sets, where)})`;
    const found: string[] = [];
    for (const batch of updates) {
      const pairs = executor.newName();
      await executor.run(
        `CREATE TABLE ${pairs} AS FROM ${given(batch)} LEFT JOIN ${stored.table} ON ${sameKey(plan, batch)}`,
      );
      if (batch.operation === 'update') {
        await executor.run(`INSERT INTO ${table} ${differences(plan, batch, pairs)}`);
        found.push(`SELECT ${IDENTITY}, id FROM ${pairs}`);
      }
      if (!stored.isCut && !batch.optional)
        await executor.run(
          `INSERT INTO ${table} SELECT ${IDENTITY}, ${quoteText(batch.instance.node)}, NULL, NULL, NULL FROM ${pairs} WHERE id IS NULL`,
        );
    }
    if (found.length === 0) continue;
    const latest = `(SELECT ${IDENTITY}, max(id) AS id FROM (${found.join(' UNION ALL ')}) GROUP BY ALL)`;
    for (const batch of changes.batches.filter(({ operation }) => operation === 'insert')) {
      const pairs = `${given(batch)} JOIN ${latest} USING (${IDENTITY}) JOIN ${stored.table} USING (id)`;
      await executor.run(`INSERT INTO ${table} ${differences(plan, batch, pairs)}`);
    }
  }
  return table;
}

function isUpdating({ nodes }: Trial['analysis'], name: string): boolean {
  const { node } = present(nodes.get(name));
  return node.kind === 'target' && defaultFlag(node) === 'update';
}

function sameKey({ shape }: ChangeSet, { instance }: Batch): string {
  const cells = instance.key.map((key) =>
    cellName(shape.columns.findIndex(({ name }) => name === key)),
  );
  return cells.map((cell) => `${cell} IS NOT DISTINCT FROM new_${cell}`).join(' AND ');
}
