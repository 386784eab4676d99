import { scripts } from '@rowloom/connectors';
import {
  addColumns,
  applySaved,
  describeTable,
  describeUserQuery,
  editValue,
  evaluate,
  firstLines,
  listRoutines,
  listTables,
  planMapping,
  previewMapping,
  readGreatest,
  readPlanRows,
  readReceipt,
  readTablePage,
  readValues,
  runMapping,
  runScript,
  traceRow,
  undoLoads,
} from '@rowloom/engine';
import { MAPPING_TEST_JOBS } from '../mapping-tests/jobs.ts';
import { awaitWriters } from './await-writers.ts';

/** Everything that touches a database. It happens in a child process, where it may block. */
export const JOBS = {
  ...MAPPING_TEST_JOBS,
  run: runMapping,
  plan: planMapping,
  readPlanRows,
  applySaved,
  undo: undoLoads,
  preview: previewMapping,
  trace: traceRow,
  firstLines,
  evaluate,
  listRoutines,
  listTables,
  describeTable,
  describeUserQuery,
  addColumns,
  readTablePage,
  readGreatest,
  readValues,
  editValue,
  readReceipt,
  awaitWriters,
  runSql: runScript,
  runDemoScript: (input: { name: string; path: string; script: string }): Promise<void> =>
    scripts.run(input.name, input.path, input.script),
};
