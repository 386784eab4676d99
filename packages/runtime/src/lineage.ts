import { didYouMean } from '@rowloom/expression';
import {
  type ColumnLineage,
  type Graph,
  NO_VALUE,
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

/** `gaps` name the mappings of which the lineage may lack something. */
export function lineageOf(project: Project): { lineage: ProjectLineage; gaps: string[] } {
  const scope = scopeOf(project);
  const mappings = new Map<string, PortLineage>();
  const gaps: string[] = [];
  for (const name of project.list('mapping')) {
    try {
      const lineage = new PortLineage(project.read('mapping', name).content, scope);
      mappings.set(name, lineage);
      const errors = lineage.analysis.diagnostics.filter(isError);
      const cause = errors.every(({ code }) => code === NO_VALUE)
        ? 'parameters without a value'
        : 'errors';
      if (errors.length > 0) gaps.push(`${name} has ${cause}, so its lineage may be incomplete.`);
    } catch (error) {
      if (!(error instanceof RowloomError)) throw error;
      gaps.push(`${name} is left out: ${error.message}`);
    }
  }
  return { lineage: new ProjectLineage(mappings), gaps };
}

export function columnLineage(
  project: Project,
  column: string,
): ColumnLineage & { gaps: string[] } {
  const { lineage, gaps } = lineageOf(project);
  const found = lineage.of(column);
  if (found) return { ...found, gaps };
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
