import { DuckDBInstance } from '@duckdb/node-api';
import { CLOSED_SETTINGS } from '@rowloom/connectors';

/** Beyond this, DuckDB spills to the scratch folder. */
export const USUAL_MEGABYTES = 512;

let spare: Promise<DuckDBInstance> | undefined;
let isReused = false;

function create(): Promise<DuckDBInstance> {
  return DuckDBInstance.create(':memory:', {
    memory_limit: `${USUAL_MEGABYTES}MB`,
    // A checkpoint compresses the tables, which doubles the time to take in a read.
    checkpoint_threshold: '1000TB',
    max_expression_depth: '100000',
    ...CLOSED_SETTINGS,
  });
}

/** One that nothing has used. Making it takes a fifth of a small job, so a process that does many has the next one ready. */
export function freshInstance(): Promise<DuckDBInstance> {
  const instance = spare ?? create();
  spare = isReused ? instance.then(create) : undefined;
  // It is awaited by the next job. Until then its failure must not count as unhandled.
  spare?.catch(() => {
    spare = undefined;
  });
  isReused = true;
  return instance;
}
