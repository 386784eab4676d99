import type { Session } from '@rowloom/connectors';
import { didYouMean, sameName } from '@rowloom/expression';
import { findByName, type ProcedureNode, procedureLabel } from '@rowloom/mapping';
import { callOf } from '@rowloom/sql';
import { groupBy, RowloomError } from '@rowloom/values';

/** The statement that calls a node's procedure. Among several of one name, the database chooses by the arguments. */
export async function callingStatement(session: Session, node: ProcedureNode): Promise<string> {
  const reachable = (await session.listRoutines()).filter(({ schema = '', isVisible }) =>
    node.schema === undefined ? isVisible : sameName(schema, node.schema),
  );
  const byName = [...groupBy(reachable, ({ name }) => name)].map(([name, all]) => ({ name, all }));
  const found = findByName(byName, node.procedure);
  if (!found) {
    const hint = didYouMean(
      node.procedure,
      byName.map(({ name }) => name),
    );
    const message = `Connection ${node.connection} has no procedure or function ${procedureLabel(node)}.${hint}`;
    throw new RowloomError('unknown-procedure', message, { field: 'procedure' });
  }
  const { schema, name, kind } = found.all.find((one) => one.kind === 'procedure') ?? found.all[0];
  return callOf(
    { schema: node.schema && schema, name },
    kind,
    node.arguments ?? '',
    session.dialect,
  );
}
