import { FIELD, type Tap } from '@rowloom/compiler';
import { didYouMean, sameName } from '@rowloom/expression';
import {
  type Analysis,
  columnName,
  type GroupRef,
  isTableNode,
  outputPorts,
  type PortRef,
  type RowQuestion,
  typeOf,
} from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import {
  type Cell,
  type DataType,
  formatType,
  present,
  RowloomError,
  typedText,
} from '@rowloom/values';
import { isFleeting, makersAt } from '../preview/target-columns.ts';

/** A value that the row has in a port, in its exact text. */
export interface Clue {
  readonly port: string;
  readonly value: Cell;
  readonly makers: readonly PortRef[];
}

interface Field {
  readonly port: string;
  readonly names: readonly string[];
  readonly type?: DataType;
  readonly isKey?: boolean;
}

function fieldsOf(analysis: Analysis, group: GroupRef): Field[] {
  const { node } = present(analysis.nodes.get(group.node));
  if (!isTableNode(node) || node.kind === 'lookup')
    return outputPorts(analysis, group).map(({ name, type }) => ({
      port: name,
      names: [name],
      type,
    }));
  return node.columns.map((column) => ({
    port: column.name,
    names: [column.name, columnName(column), `${node.name}.${columnName(column)}`],
    type: typeOf(column.type),
    isKey: node.kind === 'source' && column.key,
  }));
}

function typedClue({ port, type }: Field, text: Cell): Omit<Clue, 'makers'> {
  const value = text === null || !type || type.kind === 'string' ? text : typedText(text, type);
  if (value !== undefined) return { port, value };
  throw new RowloomError(
    'bad-value',
    `${port} is ${formatType(present(type))}, so it is never '${text}'.`,
  );
}

/** Of all that a list shows of a row, its key will do. Failing that, what was read is surer than what was computed. */
export function cluesOf(
  analysis: Analysis,
  group: GroupRef,
  { key = {}, values = {} }: RowQuestion,
): Clue[] {
  const fields = fieldsOf(analysis, group);
  const named = (name: string): Field | undefined =>
    fields.find(({ names }) => names.some((one) => sameName(one, name)));
  const typed = Object.entries(key).map(([name, text]) => {
    const field = named(name);
    const hint = didYouMean(
      name,
      fields.map(({ port }) => port),
    );
    if (field) return typedClue(field, text);
    throw new RowloomError('unknown-port', `${group.node} has no port ${name}.${hint}`);
  });
  const shown = Object.entries(values).flatMap(([name, value]) => {
    const field = named(name);
    return field ? { ...field, value } : [];
  });
  const withMakers = ({ port, value }: Omit<Clue, 'makers'>): Clue => ({
    port,
    value,
    makers: makersAt(analysis, group, port),
  });
  const lasting = shown
    .map(withMakers)
    .filter(({ makers }) => makers.length > 0 && !makers.some((one) => isFleeting(analysis, one)));
  const isRead = ({ node }: PortRef): boolean =>
    isTableNode(present(analysis.nodes.get(node)).node);
  const keys = shown.filter(({ isKey }) => isKey).map(withMakers);
  const choices = [keys, lasting.filter(({ makers }) => makers.every(isRead)), lasting];
  return [...typed.map(withMakers), ...(choices.find(({ length }) => length > 0) ?? [])];
}

/** A value that could not be read is NULL in its port. */
export function hasClues({ ports }: Tap, clues: readonly Clue[], isBad: boolean): Scalar {
  return sql.and(
    clues.map(({ port, value }) => {
      const own = sql.column(
        present(
          ports.find((one) => one.port === port),
          `the port ${port}`,
        ).name,
      );
      const isSame = value === null ? sql.isNull(own) : sql.equal(own, sql.text(value));
      const isUnread = sql.and([sql.isNull(own), sql.notNull(sql.column(FIELD.error))]);
      return isBad ? sql.or([isSame, isUnread]) : isSame;
    }),
  );
}
