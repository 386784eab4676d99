import { didYouMean } from '@rowloom/expression';
import {
  type ColumnLineage,
  type Graph,
  mentioning,
  type NativeSql,
  nativeSqlOfMapping,
  nativeSqlOfWorkflow,
  PortLineage,
  ProjectLineage,
  SHEET_HEADINGS,
  type SheetRow,
  sheetOf,
} from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { isError, RowloomError } from '@rowloom/values';
import { stringify } from 'csv-stringify/sync';
import { scopeOf } from './project-files.ts';

export interface KnownLineage {
  readonly lineage: ProjectLineage;
  readonly natives: readonly NativeSql[];
  /** They name the files of which it may lack something. */
  readonly gaps: string[];
}

export function lineageOf(project: Project): KnownLineage {
  const scope = scopeOf(project);
  const mappings = new Map<string, PortLineage>();
  const natives: NativeSql[] = [];
  const gaps: string[] = [];
  const each = (kind: 'mapping' | 'workflow', take: (name: string) => void): void => {
    for (const name of project.list(kind)) {
      try {
        take(name);
      } catch (error) {
        if (!(error instanceof RowloomError)) throw error;
        gaps.push(`${name} is left out: ${error.message}`);
      }
    }
  };
  each('mapping', (name) => {
    const lineage = new PortLineage(project.read('mapping', name).content, scope);
    mappings.set(name, lineage);
    natives.push(...nativeSqlOfMapping(name, lineage));
  });
  each('workflow', (name) =>
    natives.push(...nativeSqlOfWorkflow(name, project.read('workflow', name).content)),
  );
  const faulty = [...mappings].flatMap(([name, { analysis }]) =>
    analysis.diagnostics.some(isError) ? name : [],
  );
  if (faulty.length > 0)
    gaps.push(`Errors or parameters without a value may hide some of ${faulty.join(', ')}.`);
  return { lineage: new ProjectLineage(mappings), natives, gaps };
}

export interface ColumnAnswer extends ColumnLineage, Pick<KnownLineage, 'gaps'> {
  /** Places whose own SQL names it. */
  readonly mentions: readonly Omit<NativeSql, 'text'>[];
}

export function columnLineage(project: Project, column: string): ColumnAnswer {
  const { lineage, natives, gaps } = lineageOf(project);
  const [found, mentions] = [lineage.of(column), mentioning(natives, column)];
  if (found || mentions.length > 0)
    return { column, uses: [], upstream: [], downstream: [], ...found, mentions, gaps };
  const hint = didYouMean(column, lineage.columns) || ' A column is named CONNECTION:TABLE.COLUMN.';
  throw new RowloomError(
    'unknown-column',
    [`No mapping reads or writes ${column}.${hint}`, ...gaps].join(' '),
  );
}

export function sheetRows(
  project: Project,
  name: string,
  graph: Graph = project.read('mapping', name).content,
): SheetRow[] {
  return sheetOf(name, new PortLineage(graph, scopeOf(project)));
}

/** The byte order mark tells Excel that it is UTF-8, and no cell can be taken for a formula. */
export function sheetCsv(rows: SheetRow[]): string {
  return stringify(rows, {
    header: true,
    columns: SHEET_HEADINGS,
    bom: true,
    escape_formulas: true,
  });
}
