import { readFileSync, statSync } from 'node:fs';
import { EXPORT_LIMITS, type MigrationReport, readinessOf } from '@rowloom/mapping';
import { type ImportOptions, importFiles, migrationReport, validateItems } from '@rowloom/runtime';
import { countOf, RowloomError } from '@rowloom/values';
import type { Command } from 'commander';
import { inWorkspace, printResult } from '../invocation.ts';
import { printable } from '../text-table.ts';
import { anchoredPath } from './connection.ts';

const NAMES_SHOWN = 3;

function readExport(name: string): { name: string; bytes: Uint8Array } {
  const stats = statSync(name, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new RowloomError(
      'not-found',
      stats ? `${name} is a folder. Name the files in it.` : `There is no file ${name}.`,
    );
  if (stats.size > EXPORT_LIMITS.bytes)
    throw new RowloomError(
      'too-large',
      `${name} is larger than ${EXPORT_LIMITS.bytes / 2 ** 20} MB. Export fewer objects at a time.`,
    );
  return { name, bytes: readFileSync(name) };
}

function linesOf({ items, reasons, tiedSql, placeholders }: MigrationReport): string[] {
  const totals = (['mapping', 'mapplet', 'workflow', 'function'] as const).flatMap((kind) => {
    const own = items.filter((item) => item.kind === kind);
    return own.length > 0 ? `${countOf(own.length, kind)}: ${readinessOf(own)}.` : [];
  });
  const why = reasons.flatMap(({ reason, blocks, mappings, others }) => {
    const names = [...mappings, ...others];
    const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
    return [
      `${blocks ? 'Blocked' : 'To check'}: ${reason}`,
      `  ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`,
    ];
  });
  return [
    ...(totals.length > 0 ? totals : ['The project has no mappings yet.']),
    ...why,
    ...(tiedSql.length > 0
      ? [
          `Tied to one database: ${countOf(tiedSql.length, 'SQL text')}. "rowloom migration --json" lists them.`,
        ]
      : []),
    ...placeholders.map(
      ({ name, was }) => `To fill in: rowloom connection add ${name} URL (it was ${was})`,
    ),
  ].map(printable);
}

function carryOut(
  paths: string[],
  { files, replace }: ImportOptions,
  command: Command,
): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const options = { files: files && anchoredPath(files, workspace.project.root), replace };
    const imported = await importFiles(workspace, paths.map(readExport), options);
    const items = validateItems(workspace, imported);
    const report = migrationReport(workspace, items);
    const renamed = imported.flatMap(({ kind, name, renamedFrom }) =>
      renamedFrom ? printable(`The ${kind} ${renamedFrom} is imported as ${name}.`) : [],
    );
    printResult(command, { items, report }, [...renamed, ...linesOf(report)]);
  });
}

export function addImportCommands(program: Command): void {
  program
    .command('import <files...>')
    .description("import PowerCenter's XML exports")
    .option('--files <dir>', 'the folder in which flat files are read and written')
    .option('--replace', 'replace files of the same names, and keep copies of them')
    .action(carryOut);
  program
    .command('migration')
    .description('say which mappings are ready, need attention or are blocked, and why')
    .action((_options, command: Command) =>
      inWorkspace(command, (workspace) => {
        const report = migrationReport(workspace);
        printResult(command, report, linesOf(report));
      }),
    );
}
