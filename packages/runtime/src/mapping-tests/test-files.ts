import { didYouMean } from '@rowloom/expression';
import {
  checkExpectations,
  findTestTable,
  type MappingTest,
  ROW_PARTS,
  type TestTable,
  testTablesOf,
} from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { type Diagnostic, isError, RowloomError } from '@rowloom/values';
import { type Drafts, filesOf } from '../project-files.ts';
import { diagnose } from '../validate.ts';
import { prepareTest } from './prepared-test.ts';

export interface ListedTest {
  readonly name: string;
  /** Absent if its file cannot be read. */
  readonly mapping?: string;
}

export interface ValidatedTest extends ListedTest {
  readonly valid: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

function listed(project: Project, name: string): ListedTest {
  try {
    return { name, mapping: project.view('test', name).content.mapping };
  } catch (error) {
    if (error instanceof RowloomError) return { name };
    throw error;
  }
}

/** All tests, or those that a name means: the test of that name, and those of the mapping of that name. */
export function listTests(project: Project, name?: string): ListedTest[] {
  return project
    .list('test')
    .map((one) => listed(project, one))
    .filter((test) => name === undefined || test.name === name || test.mapping === name);
}

/** The tests to run. One that cannot be read may be of any mapping, and must not be passed over. */
export function findTests(project: Project, name?: string): ListedTest[] {
  const isMapping = name !== undefined && project.has('mapping', name);
  const found = listTests(project).filter(
    (test) =>
      [undefined, test.name, test.mapping].includes(name) ||
      (isMapping && test.mapping === undefined),
  );
  if (name === undefined || found.length > 0) return found;
  const hint = didYouMean(name, [...project.list('test'), ...project.list('mapping')]);
  throw new RowloomError(
    'not-found',
    isMapping ? `${name} has no tests.` : `The project has no test or mapping ${name}.${hint}`,
  );
}

/** Checks tests against their mappings, without running them. */
export function validateTests(project: Project, name?: string): ValidatedTest[] {
  const files = filesOf(project);
  return listTests(project, name).map((test) => {
    const diagnostics = diagnose(() => {
      const { content } = project.read('test', test.name);
      return [...prepareTest(content, files).diagnostics, ...checkExpectations(content)];
    });
    return { ...test, valid: !diagnostics.some(isError), diagnostics };
  });
}

export function renameTest(project: Project, name: string, to: string): void {
  project.create('test', to, project.read('test', name).content);
  project.remove('test', name);
}

export interface ShownTable extends Pick<TestTable, 'name' | 'kind' | 'columns'> {
  /** The nodes that write it. */
  readonly targets: readonly string[];
  /** What the test calls it. */
  readonly aliases: readonly string[];
}

/** The tables that a test can have rows for. */
export function tablesOfTest(project: Project, test: MappingTest, drafts: Drafts): ShownTable[] {
  const tables = testTablesOf(prepareTest(test, filesOf(project, drafts)).analysis);
  const names = ROW_PARTS.flatMap((part) => Object.keys(test[part] ?? {}));
  return tables.map((table) => ({
    name: table.name,
    kind: table.kind,
    columns: table.columns,
    targets: table.targets.map(({ name }) => name),
    aliases: names.filter((name) => findTestTable(tables, name) === table),
  }));
}
