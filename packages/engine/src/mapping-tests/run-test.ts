import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Analysis,
  analyseLoad,
  exactCell,
  findTestState,
  type Load,
  type MappingTest,
  type ProjectScope,
  REASON,
  type Reject,
  respelled,
  rowsFor,
  type TaskReport,
  type TestOutcome,
  type TestRows,
  testStateOf,
  testTablesOf,
} from '@rowloom/mapping';
import { groupBy, present, TIMESTAMP } from '@rowloom/values';
import { connectorIn, type Environment } from '../environment.ts';
import { withReaders } from '../readers.ts';
import { runMapping } from '../run.ts';
import { redirected, standInConnections, standInScope, standInsOf } from './redirect.ts';
import { createStandIn, readStandIn, type StandIn } from './stand-in.ts';

export interface TestRequest extends Pick<Environment, 'scratch' | 'facts'> {
  /** One that `checkTest` has no error for. */
  readonly test: MappingTest;
  /** With the test's parameters. */
  readonly load: Load;
  readonly project: ProjectScope;
}

type Connections = Pick<Environment, 'connections'>;

/** Runs a mapping as any run does, with throwaway databases that hold the given rows in place of its own. */
export async function runTest(request: TestRequest): Promise<TestOutcome> {
  const { test, load, project, scratch, facts } = request;
  const analysis = analyseLoad(load, project);
  const standIns = standInsOf(testTablesOf(analysis));
  const connections = standInConnections(analysis, scratch);
  await createAll(standIns, test, { connections });
  const { report } = await runMapping({
    engine: 'embedded',
    ...redirected(load, analysis, project, standIns),
    connections,
    scratch,
    facts,
    project: standInScope(project),
    savedState: savedStateOf(test, analysis),
    rejectPrefix: join(scratch, 'rejects'),
    clock: test.clock && exactCell(test.clock, TIMESTAMP),
    errorLimit: test.errorLimit,
    force: test.force,
  });
  return {
    tables: await readTargets(standIns, { connections }),
    rejects: report.error ? {} : await rejectsOf(report),
    state: stateAfter(report, test, analysis),
    failure: report.error,
    warnings: report.warnings,
  };
}

async function createAll(
  standIns: readonly StandIn[],
  { given }: MappingTest,
  environment: Connections,
): Promise<void> {
  const tables = standIns.map(({ table }) => table);
  for (const own of groupBy(standIns, ({ table }) => table.database).values()) {
    const session = await connectorIn(environment, own[0].connection).openWriter(true);
    try {
      await session.begin();
      for (const one of own) await createStandIn(session, one, rowsFor(given, one.table, tables));
      await session.commit();
    } finally {
      await session.close();
    }
  }
}

function readTargets(
  standIns: readonly StandIn[],
  environment: Connections,
): Promise<TestOutcome['tables']> {
  return withReaders(environment, async (readers) => {
    const found = new Map<string, TestRows>();
    for (const one of standIns.filter(({ table }) => table.targets.length > 0)) {
      const rows = await readers.with(one.connection, (reader) => readStandIn(reader, one));
      found.set(one.table.name, rows);
    }
    return Object.fromEntries(found);
  });
}

function savedStateOf(test: MappingTest, analysis: Analysis): Record<string, string> {
  const all = testStateOf(analysis, test.mapping);
  const entries = Object.entries(test.state ?? {}).flatMap(([label, cell]) => {
    const { kind, name, type } = present(findTestState(all, label));
    const value = respelled(cell, type);
    if (value === null) return [];
    return [[name, kind === 'sequence' ? value : JSON.stringify({ value, serial: 0 })] as const];
  });
  return Object.fromEntries(entries);
}

function stateAfter(
  { state = [] }: TaskReport,
  test: MappingTest,
  analysis: Analysis,
): TestOutcome['state'] {
  const entries = testStateOf(analysis, test.mapping).map(({ name, label, type }) => {
    const after = state.find((one) => one.name === name)?.after ?? null;
    return [label, respelled(after, type)] as const;
  });
  return Object.fromEntries(entries);
}

async function rejectsOf({ rejectFile }: TaskReport): Promise<TestOutcome['rejects']> {
  const lines = rejectFile === undefined ? [] : (await readFile(rejectFile, 'utf8')).split('\n');
  const all = lines.filter((line) => line !== '').map((line): Reject => JSON.parse(line));
  const entries = [...groupBy(all, ({ node }) => node)].map(([node, own]) => {
    const names = [...new Set(own.flatMap(({ values }) => Object.keys(values)))];
    const rows = own.map(({ values, reason }) => [
      ...names.map((name) => values[name] ?? null),
      reason,
    ]);
    return [node, { columns: [...names, REASON], rows }];
  });
  return Object.fromEntries(entries);
}
