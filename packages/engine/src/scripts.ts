import type { WriteSession } from '@rowloom/connectors';
import { type BoundScript, withoutProse } from '@rowloom/mapping';
import { type Cell, present, RowloomError } from '@rowloom/values';
import type { Environment } from './environment.ts';
import type { RunObserver } from './run.ts';
import { Writers } from './writers.ts';

const COMMITS =
  /^\s*(?:(?:create|drop)\b(?!\s+(?:private\s+)?temporary\b)|alter\b(?!\s+session\b)|truncate|rename|grant|revoke|comment|analyze|optimize|repair|flush|(?:un)?lock\s+tables|set\b.*\bautocommit)\b/is;

/** In some databases, a statement that defines something commits all that came before it. */
export function refuseCommitting(
  { dialect }: WriteSession,
  statements: readonly string[],
  label: string,
): void {
  for (const statement of dialect.commitsDefinitions ? statements : []) {
    const [verb] = COMMITS.exec(withoutProse(statement).replace(/^\s*#.*/gm, '')) ?? [];
    if (verb === undefined) continue;
    const message = `${label}: ${verb.trim().toUpperCase()} would make ${dialect.name} commit in the middle of the load. Put it into a SQL task before or after this one.`;
    throw new RowloomError('ends-transaction', message);
  }
}

/** Returns the first row of the last statement, if that gives rows. */
export async function runStatements(
  session: WriteSession,
  statements: readonly string[],
  label: string,
): Promise<Cell[] | undefined> {
  let row: Cell[] | undefined;
  for (const [index, statement] of statements.entries()) {
    row = await session.perform(statement).catch((error) => {
      if (!(error instanceof RowloomError)) throw error;
      const place = statements.length > 1 ? `${label}, statement ${index + 1}` : label;
      throw new RowloomError(error.code, `${place}: ${error.message}`);
    });
  }
  return row;
}

export interface ScriptRequest extends Pick<Environment, 'connections'> {
  readonly script: BoundScript;
  /** The values that its last statement must give. */
  readonly wanted: number;
  readonly lockTimeoutMilliseconds?: number;
}

/** Runs the statements of a SQL task in one transaction. Without a row, each value is NULL. */
export async function runScript(
  request: ScriptRequest,
  observer: RunObserver = {},
): Promise<Cell[]> {
  const { script, wanted } = request;
  const writers = new Writers(request);
  try {
    await writers.lock([script], request.lockTimeoutMilliseconds);
    const row = await runStatements(
      present(writers.sessionOf(script.connection)),
      script.statements,
      'The SQL',
    );
    if (row && row.length < wanted)
      throw new RowloomError(
        'too-few-values',
        `The last statement gives ${row.length} of the ${wanted} values that are wanted.`,
      );
    await observer.beforeCommit?.();
    await writers.commit();
    return Array.from({ length: wanted }, (_, index) => row?.[index] ?? null);
  } finally {
    await writers.close();
  }
}
