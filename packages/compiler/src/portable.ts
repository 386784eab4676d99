import {
  type EngineDialect,
  EnginePrinter,
  hasPart,
  type Scalar,
  UNTRANSLATABLE,
} from '@rowloom/sql';
import { BIGINT, codeOf, type DataType, INTEGER, messageOf, present } from '@rowloom/values';
import { computedBy, scalarsOf } from './optimise/prune.ts';
import type { Operator, Plan, Read, Stage } from './plan.ts';
import { StageQueries } from './plan-queries.ts';

/** The functions that other engines may compute. Any other goes by a library of DuckDB's, as for patterns or powers. */
const PORTABLE_FUNCTIONS: ReadonlySet<string> = new Set(
  `ABORT ABS ADD_TO_DATE CEIL CHOOSE CHR COALESCE CONCAT DATE_COMPARE DATE_DIFF DECODE ERROR FLOOR
  GET_DATE_PART GREATEST IIF IN INDEXOF INSTR IS_DATE IS_DISTINCT IS_NUMBER IS_SPACES ISNULL LAG LAST_DAY
  LEAD LEAST LENGTH LOWER LPAD LTRIM MAKE_DATE_TIME MD5 MOD NVL REPLACECHR REPLACESTR ROUND RPAD RTRIM
  SET_DATE_PART SHA256 SIGN SUBSTR SYSTIMESTAMP TO_BIGINT TO_CHAR TO_DATE TO_DECIMAL TO_DECIMAL38 TO_FLOAT
  TO_INTEGER TO_NUMBER TO_TIMESTAMP TRUNC UPPER`.split(/\s+/),
);

const UNPORTABLE: Partial<Record<Operator['kind'], string>> = {
  query: 'a SQL node',
  recurse: 'a value that needs one row after another',
};

const ANY_BINDINGS = { get: (): string => '' };

/** What keeps a mapping from an engine. */
export interface Obstacle {
  readonly node?: string;
  /** A sentence. */
  readonly message: string;
}

/** The type of each column of a stage, by its name. */
export function columnTypesOf({ operators, reads, refused }: Stage): Map<string, DataType> {
  const ordinals = [
    refused.row,
    ...reads.map(({ ordinal }) => ordinal),
    ...operators.flatMap((one) => (one.kind === 'materialise' && one.numbering?.ordinal) || []),
  ];
  const columns = [...reads.flatMap((read) => read.columns), ...operators.flatMap(computedBy)];
  return new Map([
    [refused.origin, INTEGER],
    ...ordinals.map((name) => [name, BIGINT] as const),
    ...columns.map(({ name, type }) => [name, type] as const),
  ]);
}

/** The first part of a plan for which an engine has no exact form. */
export function obstacleTo({ stage, calls }: Plan, dialect: EngineDialect): Obstacle | undefined {
  const lacking = (node: string, what: string): Obstacle => ({
    node,
    message: `${dialect.name} has no exact form of ${what}.`,
  });
  for (const [name, node] of calls) if (!PORTABLE_FUNCTIONS.has(name)) return lacking(node, name);
  for (const { kind, node } of stage.operators)
    if (UNPORTABLE[kind]) return lacking(node, UNPORTABLE[kind]);

  const types = columnTypesOf(stage);
  const names = {
    kindOf: (column: string) => present(types.get(column), column).kind,
    stored: () => undefined,
  };
  const printer = new EnginePrinter(dialect, names, ANY_BINDINGS);
  const queries = new StageQueries(stage);
  for (const operator of stage.operators) {
    try {
      const step = queries.stepOf(operator);
      if (step) printer.query(step.query);
    } catch (error) {
      if (codeOf(error) !== UNTRANSLATABLE) throw error;
      return { node: operator.node, message: messageOf(error) };
    }
  }
  return undefined;
}

/** Whether a read has a query or a condition that a user wrote. */
export function hasUserSql({ from, where }: Pick<Read, 'from' | 'where'>): boolean {
  if (from?.kind === 'join')
    return [from.left, from.right].some((side) =>
      hasUserSql({ from: side, where: [...where, from.on] }),
    );
  return (
    from?.kind === 'native' || where.some((one) => hasPart(one, ({ kind }) => kind === 'native'))
  );
}

export function changesLetterCase({ stage }: Plan): boolean {
  const recases = (part: Scalar): boolean =>
    part.kind === 'call' && ['upper', 'lower'].includes(part.name);
  return stage.operators.flatMap(scalarsOf).some((one) => hasPart(one, recases));
}
